// Usage: node tests/render/sheet_picture.js
// Bakes three examples on two nights, and saves the second night's contact sheet as docs/images/sheet.jpg.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { cleanUp, folder, newPage, program } from "./support.js";

const root = fileURLToPath(new URL("../..", import.meta.url));
for (const name of ["cove", "forked_river", "valleys"]) {
  fs.cpSync(path.join(root, "examples", name), path.join(folder, "levels", name), { recursive: true });
}
const flags = ["bake", "levels", "--cache", "cache", "--sheet", "sheet.html"];
execFileSync(program, flags, { cwd: folder, stdio: "pipe" });
const job = path.join(folder, "levels/valleys/valleys.flow.json");
fs.writeFileSync(job, fs.readFileSync(job, "utf8").replace('"sea_level"', '"catchment": 0.02, "sea_level"'));
execFileSync(program, flags, { cwd: folder, stdio: "pipe" });

const { page } = await newPage({ width: 1000, height: 690 });
await page.goto(pathToFileURL(path.join(folder, "sheet.html")).href);
await page.$eval(".run", (line, place) => (line.innerHTML = line.innerHTML.replace(place, "/mnt/game")), folder);
await page.screenshot({ path: path.join(root, "docs/images/sheet.jpg"), quality: 85 });
await cleanUp();
