// Run with `node tests/render/render_test.js`. One process, so that the browser starts once.

import { after } from "node:test";
import { cleanUp } from "./support.js";
import "./looks.js";
import "./preview.js";
import "./preview_3d.js";
import "./preview_controls.js";
import "./preview_firefox.js";
import "./sheet.js";
import "./three_export.js";
import "./three_scene.js";

after(cleanUp);
