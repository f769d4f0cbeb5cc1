// The sliders, and the job keys that repeat what they are set to.

/**
 * @typedef {object} Control
 * @property {"motion" | "surface"} group
 * @property {string} name A property, or `tile_size`.
 * @property {string} label
 * @property {number[]} [range] Absent for a colour. One that starts above 0 is logarithmic.
 * @property {string[]} [kinds] The surfaces that it affects, if not all.
 */

/** @type {Control[]} */
const controls = [
  { group: "motion", name: "tile_size", label: "Tile size", range: [0.5, 128] },
  { group: "motion", name: "_FlowStrength", label: "Strength", range: [0.01, 1] },
  { group: "motion", name: "_PhaseNoise", label: "Phase noise", range: [0, 1] },
  { group: "motion", name: "_KeepContrast", label: "Contrast", range: [0, 1] },
  { group: "motion", name: "_Viscosity", label: "Viscosity", range: [0, 1] },
  { group: "motion", name: "_Streak", label: "Streaks", range: [0, 0.4] },
  { group: "surface", name: "_Color", label: "Colour" },
  { group: "surface", name: "_ShallowColor", label: "Shallows", kinds: ["water"] },
  { group: "surface", name: "_EmissionColor", label: "Glow tint", kinds: ["lava"] },
  { group: "surface", name: "_BumpScale", label: "Bumps", range: [0, 1] },
  { group: "surface", name: "_Foam", label: "Foam", range: [0, 4], kinds: ["water"] },
  { group: "surface", name: "_Smoothness", label: "Gloss", range: [0, 1], kinds: ["water"] },
  { group: "surface", name: "_EmissionStrength", label: "Glow", range: [0, 8], kinds: ["lava"] },
  { group: "surface", name: "_Intensity", label: "Glow", range: [0, 8], kinds: ["ramp"] },
  { group: "surface", name: "_FlowHeat", label: "Heat of flow", range: [0, 1], kinds: ["lava", "ramp"] },
  { group: "surface", name: "_Haze", label: "Heat haze", range: [0, 1], kinds: ["lava", "ramp"] },
];

/** @param {number} value */
function rounded(value) {
  return Number(value.toPrecision(3));
}

class Tuning {
  /**
   * @param {Preset} baked
   * @param {PageLook} look
   */
  constructor(baked, look) {
    this.look = look;
    /** @type {Preset} */
    this.preset = { ...baked, tile_size: look.tile_size, properties: { ...look.properties } };
  }

  get kind() {
    const { _UseRamp, _Lava } = this.preset.properties;
    if (Number(_UseRamp) > 0.5) return "ramp";
    return Number(_Lava) > 0.5 ? "lava" : "water";
  }

  /** @param {string} name */
  #get(name) {
    return name === "tile_size" ? this.preset.tile_size : this.preset.properties[name];
  }

  /**
   * The cycle follows the strength and the tile, so the pattern keeps the baked speed.
   * @param {string} name
   * @param {number | number[]} value
   */
  #set(name, value) {
    const { preset } = this;
    if (name === "tile_size") preset.tile_size = Number(value);
    else preset.properties[name] = value;
    preset.properties._Speed = preset.encoding.max_speed / preset.tile_size / Number(preset.properties._FlowStrength);
  }

  /** Text to paste into a job file. It leaves out what the look or the bake would give anyway. */
  jobKeys() {
    const { _FlowStrength } = this.preset.properties;
    const tuned = Object.entries(this.preset.properties).filter(([name, value]) => {
      const computed =
        /^_(Speed|Flow(Speed|Cycle|Strength|Map)|(BaseMap|FlowTexture|EmissionMap|BumpMap|FlowMap|MainTex)_ST)$/;
      return !computed.test(name) && String(value) !== String(this.look.defaults[name]);
    });
    const properties = { _FlowStrength, ...Object.fromEntries(tuned) };
    return `"material": ${JSON.stringify({ look: this.look.key, tile_size: this.preset.tile_size, properties }, null, 2)}`;
  }

  /**
   * @param {string} group
   * @param {() => void} changed
   */
  rows(group, changed) {
    const shown = controls.filter((control) => control.group === group && (control.kinds?.includes(this.kind) ?? true));
    return shown.map(({ name, label, range }) => {
      const row = Object.assign(document.createElement("label"), { className: "control", title: name });
      const input = Object.assign(document.createElement("input"), { name });
      const output = document.createElement("output");
      if (range) this.#bindSlider(input, output, range);
      else this.#bindColour(input);
      input.addEventListener("input", changed);
      row.append(label, input, output);
      return row;
    });
  }

  /**
   * @param {HTMLInputElement} input
   * @param {HTMLOutputElement} output
   * @param {number[]} range
   */
  #bindSlider(input, output, range) {
    const start = Number(this.#get(input.name));
    const [toSlider, toValue] = range[0] > 0 ? [Math.log, Math.exp] : [Number, Number];
    const [min, max] = [Math.min(range[0], start), Math.max(range[1], start)].map(toSlider);
    Object.assign(input, { type: "range", min, max, step: "any", value: toSlider(start) });
    const show = () =>
      (output.value = rounded(Number(this.#get(input.name))) + (input.name === "tile_size" ? " m" : ""));
    input.addEventListener("input", () => {
      this.#set(input.name, rounded(toValue(input.valueAsNumber)));
      show();
    });
    show();
  }

  /** @param {HTMLInputElement} input */
  #bindColour(input) {
    const [red, green, blue = 0, alpha = 1] = /** @type {number[]} */ (this.#get(input.name));
    const hex = [red, green, blue].map((part) =>
      Math.round(Math.min(part, 1) * 255)
        .toString(16)
        .padStart(2, "0"),
    );
    Object.assign(input, { type: "color", value: `#${hex.join("")}` });
    input.addEventListener("input", () => {
      const parts = [1, 3, 5].map((at) => rounded(parseInt(input.value.slice(at, at + 2), 16) / 255));
      this.#set(input.name, [...parts, alpha]);
    });
  }
}
