// Usage: node tests/render/page_pictures.js ADDRESS WIDTH HEIGHT FOLDER SECONDS...
// Saves a live preview at each of those times, as FOLDER/0.png and so on. scripts/pictures/make.py calls it.

import path from "node:path";
import { cleanUp, newPage } from "./support.js";

const [address, width, height, folder, ...times] = process.argv.slice(2);
const { page, errors } = await newPage({ width: Number(width), height: Number(height) });
page.setDefaultTimeout(0);
await page.goto(address);
await page.waitForSelector("#views button", { state: "attached" });
for (const [frame, time] of times.entries()) {
  await page.$eval("#time", (line, value) => Object.assign(line, { value }).dispatchEvent(new Event("input")), time);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.screenshot({ path: path.join(folder, `${frame}.png`) });
}
if (errors.length > 0) throw new Error(errors.join("\n"));
await cleanUp();
