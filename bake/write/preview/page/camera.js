// Pan and zoom, by mouse, touch and keys. Pixels are CSS pixels from the window's top left corner.

class Camera {
  centre = [0.5, 0.5];
  metresPerPixel = 1;
  /** True until the user moves the view, so that it follows the window's size. */
  fitted = true;
  /** @type {Map<number, number[]>} */
  #pointers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number[]} metres The map's size.
   * @param {() => void} changed
   */
  constructor(canvas, metres, changed) {
    this.canvas = canvas;
    this.metres = metres;
    this.changed = changed;
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener("dblclick", (event) => this.#zoom(0.5, [event.clientX, event.clientY]));
    canvas.addEventListener("keydown", (event) => this.#press(event.key));
  }

  get #window() {
    return [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
  }

  /** The window's size in UV. */
  get span() {
    return this.#window.map((pixels, i) => (pixels * this.metresPerPixel) / this.metres[i]);
  }

  /** @param {number[]} pixel */
  toUv([x, y]) {
    const [width, height] = this.#window;
    return [x / width - 0.5, 0.5 - y / height].map((share, i) => this.centre[i] + share * this.span[i]);
  }

  /**
   * @param {number} covered Pixels at the right that a panel hides.
   * @param {number} margin Pixels to leave above and below.
   */
  fit(covered, margin) {
    const [width, height] = this.#window;
    this.metresPerPixel = Math.max(
      this.metres[0] / (width - covered),
      this.metres[1] / Math.max(height - 2 * margin, height / 2),
    );
    this.centre = [0.5 + (covered / 2 / width) * this.span[0], 0.5];
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  #pan(right, down) {
    const moved = [-right, down].map((pixels, i) => this.centre[i] + (pixels * this.metresPerPixel) / this.metres[i]);
    this.centre = moved.map((middle, i) => Math.min(Math.max(middle, -0.4 * this.span[i]), 1 + 0.4 * this.span[i]));
    this.fitted = false;
    this.changed();
  }

  /**
   * @param {number} factor Below 1 moves closer.
   * @param {number[]} pixel Stays where it is.
   */
  #zoom(factor, pixel) {
    const longer = Math.max(...this.metres);
    const before = this.toUv(pixel);
    this.metresPerPixel = Math.min(Math.max(this.metresPerPixel * factor, longer / 100000), longer / 150);
    this.centre = this.toUv(pixel).map((after, i) => this.centre[i] + before[i] - after);
    this.#pan(0, 0);
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.#zoom(2 ** (pixels / 400), [event.clientX, event.clientY]);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = [event.clientX, event.clientY];
    const other = [...this.#pointers.values()].find((pixel) => pixel !== from);
    this.#pointers.set(event.pointerId, to);
    if (!other) return this.#pan(to[0] - from[0], to[1] - from[1]);
    const [before, after] = [from, to].map(([x, y]) => Math.hypot(x - other[0], y - other[1], 1));
    this.#zoom(before / after, other);
  }

  /** @param {string} key */
  #press(key) {
    /** @type {Record<string, number[] | undefined>} */
    const steps = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
    const step = steps[key];
    const middle = this.#window.map((side) => side / 2);
    if (step) this.#pan(step[0], step[1]);
    if (key === "+" || key === "=") this.#zoom(0.8, middle);
    if (key === "-") this.#zoom(1.25, middle);
  }
}
