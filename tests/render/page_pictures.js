// Usage: node tests/render/manual_pictures.js [PICTURE...]
// Bakes the examples, and saves views of their live previews as docs/images/PICTURE.jpg.

import { execFileSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { cleanUp, folder, newPage, program } from "./support.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
/** @type {Record<string, string[]>} The example, and the view in its page. */
const pictures = {
  lava: ["volcano", "at=104,218&bearing=300&pitch=24&distance=62"],
  river: ["valleys", "at=1042,1000&bearing=338&pitch=9&distance=40"],
  waterfall: ["waterfall", "at=30,32&bearing=302&pitch=9&distance=25"],
  water: ["rapids", "at=52,26&bearing=265&pitch=13&distance=17"],
};

for (const picture of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(pictures)) {
  const [example, view] = pictures[picture];
  execFileSync(program, ["bake", path.join(root, "examples", example), "-o", folder, "--quiet"]);
  const { page, errors } = await newPage({ width: 800, height: 450 });
  page.setDefaultTimeout(0);
  await page.goto(`${pathToFileURL(path.join(folder, `${example}_preview.html`))}#show=3d&bare&time=3&${view}`);
  await page.waitForSelector("#views button", { state: "attached" });
  await page.evaluate(() => new Promise(requestAnimationFrame));
  if (errors.length > 0) throw new Error(errors.join("\n"));
  await page.screenshot({ path: path.join(root, `docs/images/${picture}.jpg`), quality: 85 });
  await page.close();
}
await cleanUp();
