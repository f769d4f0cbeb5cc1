// The contact sheet, opened from disk as a lead would open it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { awkwardName, folder, newPage, program } from "./support.js";

test("the contact sheet shows what changed, and leads to the preview and the files", async () => {
  const night = fs.mkdtempSync(path.join(folder, "night-"));
  for (const east of [1, -1]) {
    const sources = [{ type: "pattern", kind: "uniform", velocity: [east, 0] }];
    fs.writeFileSync(path.join(night, "a.flow.json"), JSON.stringify({ name: awkwardName, canvas: { size: 32 }, sources }));
    execFileSync(program, ["bake", ".", "--cache", "cache", "--sheet", "pages/sheet.html"], { cwd: night, stdio: "pipe" });
  }
  const { page, errors } = await newPage({ width: 600, height: 700 });
  await page.goto(pathToFileURL(path.join(night, "pages/sheet.html")).href);
  assert.match(await page.innerText(".run"), /^Run of \d{4}-\d\d-\d\d .* UTC on .*night-/);
  assert.equal(await page.innerText(".moved"), "100% of its water moved");
  const widths = await page.evaluate(() => [...document.images].slice(1).map((image) => image.naturalWidth));
  assert.deepEqual(widths, [32, 32]);
  assert.deepEqual(errors, []);

  const shown = () => fileURLToPath(page.url());
  await page.click("summary");
  await page.click("li a:has-text('_flow.png')");
  assert.equal(shown(), path.join(night, "out", `${awkwardName}_flow.png`));
  await page.goBack();
  await page.click("article > a img");
  assert.equal(shown(), path.join(night, "out", `${awkwardName}_preview.html`));
  await page.close();
});
