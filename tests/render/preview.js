import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertLasts,
  assertMoves,
  assertReverses,
  assertSteady,
  contrast,
  difference,
  mean,
  pictureOf,
} from "./motion.js";
import { awkwardName, bake, folder, newPage, reversingFlipbook, velocity } from "./support.js";

/**
 * Opens a bake's page from disk, paused.
 * @param {Preset} preset
 * @param {() => void} prepare Runs in the browser before the page's script.
 */
async function open(preset, prepare = () => {}) {
  const { page, errors } = await newPage();
  page.on("request", (request) => /^(file|data):/.test(request.url()) || errors.push(`Asked for ${request.url()}`));
  await page.addInitScript(prepare);
  await page.goto(pathToFileURL(path.join(folder, `${preset.name}_preview.html`)).href);
  await page.waitForSelector("#views button, #fallback:not([hidden])", { state: "attached" });
  // The window is too small for the controls, so they are hidden, and worked without the mouse.
  await page.keyboard.press("h");
  const press = (/** @type {string} */ text) => page.locator(`button:text-is("${text}")`).dispatchEvent("click");
  const enter = (/** @type {string} */ selector, /** @type {number} */ value) =>
    page.evaluate(
      ([found, text]) =>
        Object.assign(document.querySelector(found) ?? document, { value: text }).dispatchEvent(new Event("input")),
      [selector, String(value)],
    );
  const render = async (/** @type {number} */ seconds) => {
    await enter("#time", seconds);
    return pictureOf(page);
  };
  const readAt = (/** @type {number} */ x, /** @type {number} */ y) =>
    page.evaluate(
      ([clientX, clientY]) => {
        document.querySelector("#map")?.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        return document.querySelector("#speed")?.textContent;
      },
      [x, y],
    );
  const close = async () => {
    await page.close();
    assert.deepEqual(errors, []);
  };
  return { page, press, enter, render, readAt, close };
}

test("the preview of a uniform stream", async (t) => {
  const preset = bake(awkwardName, { material: { properties: { _PhaseNoise: 0, _Note: "</script><!--<b>" } } });
  const { page, press, enter, render, close } = await open(preset);

  await t.test("keeps the user's text as text", async () => {
    assert.equal(await page.textContent("h1"), awkwardName);
    assert.equal(await page.locator("b").count(), 0);
  });
  await t.test("moves at the baked velocity", () => assertMoves(render, preset, velocity));
  await t.test("neither jumps nor pulses in a cycle", async () => {
    await page.setViewportSize({ width: 144, height: 96 });
    await assertSteady(render, preset);
    await page.setViewportSize({ width: 240, height: 160 });
  });
  await t.test("is the same after 100 hours", () => assertLasts(render, preset));
  await t.test("shows the texture's own codes as the flowmap", async () => {
    await press("Flowmap");
    const codes = velocity.map((part) => 128 + Math.round((127 * part) / preset.encoding.max_speed));
    assert(Math.abs(mean((await render(0)).grey) - (codes[0] + codes[1] + 255)) < 1);
    await press("Dual phase");
  });
  await t.test("keeps the speed when tuned, and copies keys that bake the same", async () => {
    await enter("[name=tile_size]", Math.log(6));
    await enter("[name=_FlowStrength]", Math.log(0.35));
    await enter("[name=_BumpScale]", 0.25);
    await press("Copy as job keys");
    const again = bake("again", JSON.parse(`{${await page.inputValue("#keys")}}`));
    const { _FlowStrength, _BumpScale, _PhaseNoise } = again.properties;
    assert.deepEqual([again.tile_size, _FlowStrength, _BumpScale, _PhaseNoise], [6, 0.35, 0.25, 0]);
    await assertMoves(render, again, velocity);
  });
  await t.test("plays, and pauses", async () => {
    await enter("#time", 0);
    await page.dispatchEvent("#play", "click");
    await page.waitForFunction(
      () => Number(/** @type {HTMLInputElement} */ (document.querySelector("#time")).value) > 0,
    );
    await page.dispatchEvent("#play", "click");
    assert.equal(difference(await pictureOf(page), await pictureOf(page)), 0);
  });
  await close();
});

test("the preview of a stream beside land, in the other layout with its channels flipped and swapped", async (t) => {
  const output = { layout: "direction-speed", flip_green: true, swap_red_green: true };
  const sources = [
    {
      type: "pattern",
      kind: "uniform",
      velocity,
      mask: {
        polygon: [
          [0, 0],
          [24, 0],
          [24, 12],
          [0, 12],
        ],
      },
    },
  ];
  const { page, press, render, readAt, close } = await open(bake("bank", { output, sources }));

  await t.test("gives the speed under the cursor", async () => {
    assert.equal(await readAt(120, 100), "1.50 m/s, 53\u00b0");
    assert.equal(await readAt(120, 20), "Dry");
  });
  await t.test("has views that all differ", async () => {
    const pictures = [];
    for (const label of await page.locator("#views button").allTextContents()) {
      await press(label);
      const picture = await render(1.6);
      for (const other of pictures) assert(difference(picture, other) > 1, label);
      pictures.push(picture);
    }
    assert.equal(pictures.length, 8);
  });
  await t.test("zooms, pans and fits", async () => {
    await page.dispatchEvent("#map", "wheel", { clientX: 120, clientY: 120, deltaY: -400 });
    assert.notEqual(await readAt(120, 20), "Dry");
    await page.mouse.down();
    await page.mouse.move(0, 100);
    await page.mouse.up();
    assert.equal(await readAt(120, 20), "Dry");
    await press("Fit");
    assert.notEqual(await readAt(120, 60), "Dry");
  });
  await close();
});

test("the preview gives the speed before its first frame is drawn", async () => {
  const { readAt, close } = await open(bake("early"), () => (window.requestAnimationFrame = () => 0));
  assert.equal(await readAt(120, 100), "1.50 m/s, 53\u00b0");
  await close();
});

test("the preview plays a flipbook", async () => {
  const preset = bake("tide", reversingFlipbook());
  const { render, close } = await open(preset);
  await assertReverses(render, preset);
  await close();
});

test("the preview of a narrow ridge", async (t) => {
  const rows = Array.from({ length: 6 }, () =>
    Array.from({ length: 48 }, (_, x) => 3000 - 0.2 * Math.abs(x - 23.5)).join(" "),
  );
  fs.writeFileSync(
    path.join(folder, "ridge.asc"),
    `ncols 48\nnrows 6\nxllcorner 0\nyllcorner 0\ncellsize 0.5\n${rows.join("\n")}\n`,
  );
  const { page, press, render, close } = await open(
    bake("ridge", { canvas: {}, sources: [{ type: "terrain", path: "ridge.asc", method: "none" }] }),
  );
  await t.test("is lit from the north-west", async () => {
    await page.setViewportSize({ width: 240, height: 30 });
    const picture = await render(0);
    const [west, east] = [true, false].map((side) =>
      mean(picture.grey.filter((_, i) => i % picture.width < picture.width / 2 === side)),
    );
    assert(west > 1.2 * east && contrast(picture) > 10, `West is ${west}, and east ${east}.`);
  });
  await t.test("saves a loop as a sheet of frames", async () => {
    const [download] = await Promise.all([page.waitForEvent("download"), press("Loop")]);
    const png = fs.readFileSync(await download.path());
    assert.deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [8 * 256, 4 * 32]);
  });
  await close();
});

test("without WebGL 2 the preview says so and shows the still", async () => {
  const { page, close } = await open(bake("plain"), () => (HTMLCanvasElement.prototype.getContext = () => null));
  assert.match(await page.innerText("#reason"), /needs WebGL 2/);
  await page.locator("#still").evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  assert(await page.isVisible("#still"));
  await close();
});
