// Joins the page's parts.

const views = [
  { label: "Dual phase", mode: 2 },
  { label: "Single phase", mode: 1 },
  { label: "Particles", mode: 2, particles: true },
  { label: "Flowmap", mode: 0 },
  { label: "Phase", mode: 3 },
  { label: "Weight", mode: 4 },
  { label: "Mask", mode: 5 },
  { label: "Foam", mode: 6 },
];

/** @param {string} id */
function element(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {number} metres */
function lengthText(metres) {
  return metres >= 1000 ? `${rounded(metres / 1000)} km` : `${rounded(metres)} m`;
}

/**
 * Buttons of which one is pressed, at first the first.
 * @param {string} id
 * @param {string[]} labels
 * @param {(index: number) => void} chosen
 */
function offerChoices(id, labels, chosen) {
  const buttons = labels.map((textContent, index) =>
    Object.assign(document.createElement("button"), { textContent, onclick: () => choose(index) }),
  );
  const choose = (/** @type {number} */ index) => {
    buttons.forEach((button, i) => button.setAttribute("aria-pressed", String(i === index)));
    chosen(index);
  };
  element(id).append(...buttons);
  choose(0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} download
 */
function savePng(canvas, download) {
  Object.assign(document.createElement("a"), { download, href: canvas.toDataURL() }).click();
}

class Page {
  seconds = 0;
  playing = false;
  view = views[0];
  /** @type {number[] | undefined} */
  cursor;
  #lastTick = NaN;
  #waiting = false;

  /**
   * @param {Scene} scene
   * @param {HTMLCanvasElement} canvas
   */
  constructor(scene, canvas) {
    const { preset, looks } = scene.bake;
    this.scene = scene;
    this.canvas = canvas;
    this.camera = new Camera(canvas, preset.size_m, this.redraw);
    this.tuning = new Tuning(preset, looks[0]);
    const tunings = looks.map((look) => new Tuning(preset, look));
    const names = looks.map(({ name }) => name[0].toUpperCase() + name.slice(1).replace("-", " "));
    offerChoices("looks", names, (index) => this.#tune(tunings[index]));
    offerChoices(
      "views",
      views.map(({ label }) => label),
      (index) => {
        this.view = views[index];
        this.redraw();
      },
    );
    element("reset").onclick = () => this.#tune(Object.assign(this.tuning, new Tuning(preset, this.tuning.look)));
    this.#bindTimeline();
    this.#bindWindow();
    element("copy").onclick = () => this.#copyKeys();
    element("save-picture").onclick = () => savePng(canvas, `${preset.name}.png`);
    element("save-loop").onclick = () => this.#saveLoop();
    // The pointer can arrive before the first frame does.
    this.#layOut();
    this.#play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  redraw = () => {
    if (!this.#waiting) requestAnimationFrame((now) => this.#frame(now));
    this.#waiting = true;
  };

  #bindTimeline() {
    const seek = (/** @type {number} */ seconds) => {
      this.seconds = Math.max(seconds || 0, 0);
      this.#play(false);
    };
    element("play").onclick = () => this.#play(!this.playing);
    element("scrub").oninput = () => seek(element("scrub").valueAsNumber * this.#loopSeconds * 0.99999);
    element("time").onfocus = () => this.#play(false);
    element("time").oninput = () => seek(element("time").valueAsNumber);
  }

  #bindWindow() {
    element("panel").toggleAttribute("open", innerWidth > 900);
    element("panel").ontoggle = element("enlarge").onchange = window.onresize = this.redraw;
    element("fit").onclick = () => {
      this.camera.fitted = true;
      this.#layOut();
      this.redraw();
    };
    this.canvas.onpointermove = this.canvas.onpointerleave = (event) => {
      this.cursor = event.type === "pointermove" ? [event.clientX, event.clientY] : undefined;
      if (!this.playing) this.#showProbe();
    };
    window.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "h") document.body.classList.toggle("bare");
      if (event.key === " " && [document.body, this.canvas].some((target) => target === event.target))
        this.#play(!this.playing);
      this.redraw();
    };
  }

  /** @param {Tuning} tuning */
  #tune(tuning) {
    const changed = () => {
      element("keys").hidden = true;
      element("copy").textContent = "Copy as job keys";
      this.redraw();
    };
    this.tuning = tuning;
    for (const group of ["motion", "surface"]) element(group).replaceChildren(...tuning.rows(group, changed));
    document.body.classList.toggle("lava", tuning.kind !== "water");
    changed();
  }

  /** @param {boolean} playing */
  #play(playing) {
    this.playing = playing;
    this.#lastTick = NaN;
    element("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    this.redraw();
  }

  get #loopSeconds() {
    const { flipbook, properties } = this.tuning.preset;
    return flipbook ? flipbook.frames / flipbook.fps : 8 / Number(properties._Speed);
  }

  /** @returns {Shot} */
  get #shot() {
    const leastTilePixels = 64;
    const { preset, look } = this.tuning;
    const shortfall = (leastTilePixels * this.camera.metresPerPixel) / preset.tile_size;
    const enlargement = element("enlarge").checked && shortfall > 2 ? 2 ** Math.ceil(Math.log2(shortfall)) : 1;
    const { mode, particles = false } = this.view;
    return {
      preset,
      look,
      seconds: this.seconds,
      centre: this.camera.centre,
      span: this.camera.span,
      enlargement,
      mode,
      particles,
    };
  }

  /** @param {number} now */
  #frame(now) {
    this.#waiting = false;
    if (this.playing) {
      this.seconds += Math.min((now - this.#lastTick) / 1000, 1) || 0;
      this.#lastTick = now;
      this.redraw();
    }
    this.#layOut();
    this.#showProbe();
    this.scene.draw(this.#shot);
    this.#showTimeAndScale();
  }

  #layOut() {
    const { canvas, camera } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * Math.min(devicePixelRatio, 2)),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const beside = innerWidth > 900 && element("panel").hasAttribute("open") && element("panel").offsetWidth > 0;
    if (camera.fitted)
      camera.fit(beside ? element("panel").offsetWidth + 32 : 0, beside && !this.scene.bake.wrap ? 76 : 0);
  }

  #showTimeAndScale() {
    const { enlargement } = this.#shot;
    const room = 140 * this.camera.metresPerPixel;
    const decade = 10 ** Math.floor(Math.log10(room));
    const metres = decade * ([5, 2].find((step) => step * decade <= room) ?? 1);
    element("bar").style.width = `${metres / this.camera.metresPerPixel}px`;
    element("bar").textContent = lengthText(metres);
    element("enlarged").textContent = enlargement > 1 ? `Pattern and pace \u00d7${enlargement}` : "";
    element("scrub").valueAsNumber = (this.seconds / this.#loopSeconds) % 1;
    if (document.activeElement !== element("time")) element("time").value = this.seconds.toFixed(2);
  }

  #showProbe() {
    const uv = this.cursor && this.camera.toUv(this.cursor);
    element("probe").hidden = !uv?.every((share) => this.scene.bake.wrap || (share >= 0 && share <= 1));
    if (!uv || !this.cursor || element("probe").hidden) return;
    const { east, north, mask } = this.scene.probe(this.#shot, uv);
    const speed = Math.hypot(east, north);
    const bearing = Math.round((Math.atan2(east, north) * 180) / Math.PI + 360) % 360;
    const atRest = mask > 0 ? "Still" : "Dry";
    element("speed").textContent = speed > 0 ? `${speed.toPrecision(3)} m/s, ${bearing}\u00b0` : atRest;
    element("arrow").hidden = speed === 0;
    element("arrow").style.rotate = `${bearing}deg`;
    Object.assign(element("probe").style, { left: `${this.cursor[0] + 16}px`, top: `${this.cursor[1] + 16}px` });
  }

  /** The keys are shown too, as a browser may refuse the clipboard to a local file. */
  async #copyKeys() {
    const keys = Object.assign(element("keys"), { value: this.tuning.jobKeys(), hidden: false });
    try {
      await navigator.clipboard.writeText(keys.value);
      element("copy").textContent = "Copied";
    } catch {
      keys.select();
      element("copy").textContent = "Copy the text below";
    }
  }

  /** Without the jump, one cycle repeats. */
  #saveLoop() {
    const [columns, rows, longerSide] = [8, 4, 256];
    const shot = this.#shot;
    const { name, size_m, properties } = shot.preset;
    const [width, height] = size_m.map((side) => Math.ceil((side / Math.max(...size_m)) * longerSide));
    const sheet = Object.assign(document.createElement("canvas"), { width: width * columns, height: height * rows });
    Object.assign(this.canvas, { width, height });
    for (let frame = 0; frame < columns * rows; ++frame) {
      const _Phase = frame / (columns * rows) / Number(properties._Speed);
      const preset = { ...shot.preset, properties: { ...properties, _Jump: 0, _Phase } };
      this.scene.draw({ ...shot, preset, centre: [0.5, 0.5], span: [1, 1], enlargement: 1, particles: false });
      sheet.getContext("2d")?.drawImage(this.canvas, (frame % columns) * width, Math.floor(frame / columns) * height);
    }
    savePng(sheet, `${name}_loop_${columns}x${rows}.png`);
    this.redraw();
  }
}

async function start() {
  /** @type {Bake} */
  const bake = JSON.parse(element("bake").textContent ?? "");
  const { name, size, size_m, encoding } = bake.preset;
  const showStill = (/** @type {string} */ reason) => {
    element("reason").textContent = `${reason} This is a still picture of the bake.`;
    element("still").src = bake.images.still;
    element("fallback").hidden = false;
  };
  document.title = element("name").textContent = name;
  const facts = [
    size_m.map(lengthText).join(" \u00d7 "),
    `${size.join(" \u00d7 ")} texels`,
    `up to ${rounded(encoding.max_speed)} m/s`,
  ];
  element("facts").textContent = facts.join(" \u00b7 ");

  const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("map"));
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, preserveDrawingBuffer: true });
  if (!gl) return showStill("The live preview needs WebGL 2, which this browser does not offer.");
  canvas.addEventListener("webglcontextlost", () =>
    showStill("The browser has stopped WebGL. Reload the page to try again."),
  );
  try {
    const scene = new Scene(new Gpu(gl), bake);
    await scene.load();
    new Page(scene, canvas);
  } catch (error) {
    showStill(`The live preview cannot start. ${error instanceof Error ? error.message : error}`);
  }
}

start();
