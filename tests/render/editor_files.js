// The editor's form, its messages, and how it treats the files on disk.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { parse } from "jsonc-parser";
import { edit, valley, valleySize } from "./editor_page.js";

/** @type {(name: string, text: string) => string} */
function jobBesideValley(name, text) {
  const file = path.join(path.dirname(valley(name)), `${name}.flow.json`);
  fs.writeFileSync(file, text);
  return file;
}

const plain = '{\n  "sources": [{ "type": "terrain", "path": "valley.asc" }]\n}\n';

test("any key has a control with its help, and a fault shows beside it over the last good water", async () => {
  const onWindows = process.env.FLOWBAKE?.endsWith("in-wine.sh"); // which allows no such name
  const file = jobBesideValley(onWindows ? "keys" : "<img src=x onerror=alert(1)>", plain);
  const { page, settled, type, read, save, close } = await edit(file, valleySize);
  const unfold = (/** @type {string} */ key) => page.click(`#job-keys [data-key="${key}"] > summary`);
  const row = (/** @type {string} */ key) => `#job-keys [data-key="${key}"]`;
  const water = await read([600, 256]);
  await unfold("finish");
  await type(`${row("finish.blur")} input`, "<b>wide</b>");
  assert.match((await page.textContent(`${row("finish.blur")} .error`)) ?? "", /<b>wide<\/b>/);
  assert.match((await page.textContent(`${row("finish.blur")} small`)) ?? "", /never crosses a bank/);
  assert.deepEqual(await read([600, 256]), water);
  assert.equal(await page.locator("#editor :is(b, img), header img").count(), 0);
  await type(`${row("finish.blur")} input`, "2m");
  assert.equal(await page.locator(".beside").count(), 0);

  await unfold("sources");
  await unfold("sources.0");
  await page.selectOption(`${row("sources.0.sea")} select`, "water");
  await page.waitForSelector(`${row("sources.0.sea")} .warning:has-text("no sea was found")`);
  await page.selectOption(`${row("sources.0.sea")} select`, "");
  await page.click("#panel summary");
  await page.click("#looks button:text-is('Lava')");
  await settled();
  await page.fill("#motion [name=_Viscosity]", "0.5");
  await save();
  const material = { look: "lava", properties: { _Viscosity: 0.5 } };
  assert.deepEqual(parse(fs.readFileSync(file, "utf8")), { ...parse(plain), finish: { blur: "2m" }, material });

  await unfold("canvas");
  await type(`${row("canvas.bounds")} input`, "[384, 0, 768, 512]");
  assert.match((await page.textContent("#facts")) ?? "", /^384 m/);
  await page.hover("#map");
  assert(Math.abs(parseFloat((await page.textContent("#place")) ?? "") - 576) < 3);
  await close();
});

test("a change to an inherited source copies it, with its path from the job's own folder", async () => {
  const base = jobBesideValley("base", plain);
  const file = path.join(path.dirname(base), "levels/heir.flow.json");
  fs.mkdirSync(path.dirname(file));
  fs.writeFileSync(file, '{ "extends": "../base.flow.json" }');
  const { page, type, save, close } = await edit(file, valleySize);
  await type("#water [name$=sea_level]", "12");
  await save();
  assert.equal(await page.getAttribute("body", "data-state"), "shown");
  assert.deepEqual(parse(fs.readFileSync(file, "utf8")).sources, [
    { type: "terrain", path: "../valley.asc", sea_level: 12 },
  ]);
  assert.equal(fs.readFileSync(base, "utf8"), plain);
  await close();
});

test("changes on disk show by themselves, and are never overwritten unasked", async () => {
  const file = jobBesideValley("shared", plain);
  const { page, settled, drag, press, keys, read, close } = await edit(file, valleySize);
  const baking = () => page.waitForRequest(/\/view/).then(settled);
  await Promise.all([baking(), valley("shared", 128)]);
  assert((await read([600, 128])).speed > 0);

  const theirs = plain.replace("}]", '}],\n  "obstacles": [{ "circle": [50, 50, 9] }]');
  await Promise.all([baking(), fs.writeFileSync(file, theirs)]);
  assert.equal(await page.locator(".overlay .obstacles").count(), 1);
  assert(await page.isHidden("#unsaved"));

  await press("Calm");
  await drag([600, 128]);
  fs.writeFileSync(file, plain);
  await keys("Control+s");
  await page.waitForSelector("#conflict");
  await press("Save");
  await press("Load the file");
  assert.equal(await page.locator(".overlay g").count(), 0);
  assert.equal(fs.readFileSync(file, "utf8"), plain);

  await keys("Control+z");
  fs.writeFileSync(file, theirs);
  await press("Overwrite it with mine");
  await page.waitForSelector("#unsaved", { state: "hidden" });
  assert.equal(parse(fs.readFileSync(file, "utf8")).edits.length, 1);
  await close();
});

test("unsaved work survives a reload and the death of the program", async () => {
  const file = jobBesideValley("kept", plain);
  const first = await edit(file, valleySize);
  await first.press("Calm");
  await first.drag([600, 256]);
  const calmed = await first.read([600, 256]);
  await first.keys("Control+z");
  await first.page.reload();
  await first.settled();
  await first.keys("Control+y");
  await first.page.reload();
  await first.settled();
  assert.deepEqual(await first.read([600, 256]), calmed);
  await first.close();
  assert.equal(fs.readFileSync(file, "utf8"), plain);

  const second = await edit(file, valleySize);
  assert.deepEqual(await second.read([600, 256]), calmed);
  await second.save();
  assert.equal(parse(fs.readFileSync(file, "utf8")).edits.length, 1);
  await second.keys("Control+z");
  await second.save();
  assert.equal(fs.readFileSync(file, "utf8"), plain);
  await second.close();
});

test("a broken job is told, and shows once it is mended; no key or removal hits another shape than the one meant", async () => {
  const file = jobBesideValley("rocks", "{");
  const { page, settled, drag, keys, save, close } = await edit(file, valleySize);
  assert(await page.isVisible("#unreadable"));
  const rocks = [100, 300, 500].map((east) => `    { "circle": [${east}, 100, 20] }`);
  const text = plain.replace("}]", `}],\n  "obstacles": [\n${rocks.join(", // a rock\n")}\n  ]`);
  fs.writeFileSync(file, text);
  await page.waitForSelector("body.started", { state: "attached" });
  await settled();
  await drag([300, 100]);
  await page.focus("#water select");
  await keys("Backspace");
  await page.click('#job-keys [data-key="obstacles"] > summary');
  await page.click(".entry > button >> nth=0");
  await page.waitForSelector("#selected", { state: "hidden" });
  await save();
  assert.equal(fs.readFileSync(file, "utf8"), text.replace(`${rocks[0]}, // a rock\n`, ""));
  await close();
});

test("a canvas that comes to wrap loads the page again, with the work and its history", async () => {
  const file = jobBesideValley(
    "wrapped",
    '{ "sources": [{ "type": "pattern", "kind": "curl" }], "canvas": { "size": 64 } }',
  );
  const { page, settled, close } = await edit(file, [100, 100]);
  await page.click('#job-keys [data-key="canvas"] > summary');
  await Promise.all([page.waitForEvent("load"), page.selectOption('[name="canvas.wrap"]', "true")]);
  await settled();
  assert((await page.isVisible("#unsaved")) && (await page.isEnabled("#undo")));
  await close();
});
