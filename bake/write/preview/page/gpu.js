// The little of WebGL that the page needs.

/** @typedef {Record<string, number | number[] | WebGLTexture>} Uniforms */
/** @typedef {{texture: WebGLTexture, framebuffer: WebGLFramebuffer, size: number[]}} Target */

class Gpu {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.UNPACK_COLORSPACE_CONVERSION_WEBGL, gl.NONE);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  /**
   * @param {string} fragment
   * @param {string} vertex By default, one triangle that covers the target.
   */
  program(
    fragment,
    vertex = "void main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID / 2) * 4 - 1, 0, 1); }",
  ) {
    const gl = this.gl;
    const program = gl.createProgram();
    const shaders = [vertex, fragment].map((text, i) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader([gl.VERTEX_SHADER, gl.FRAGMENT_SHADER][i]));
      gl.shaderSource(
        shader,
        `#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n${text}`,
      );
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return shader;
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error(`A shader does not compile: ${shaders.map((shader) => gl.getShaderInfoLog(shader)).join("")}`);
    }
    const inputs = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
      return { name, type, location: gl.getUniformLocation(program, name) };
    });
    return { program, inputs };
  }

  /** @param {{repeat?: boolean, mips?: boolean}} options */
  #newTexture({ repeat = false, mips = false }) {
    const gl = this.gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, mips ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) {
      gl.texParameteri(gl.TEXTURE_2D, axis, repeat ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    }
    return texture;
  }

  /**
   * @param {HTMLImageElement | ImageData} image
   * @param {{repeat?: boolean, srgb?: boolean}} options
   */
  texture(image, { repeat = false, srgb = false } = {}) {
    const gl = this.gl;
    const most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(image.width, image.height) > most) throw new Error(`This device's textures stop at ${most} texels.`);
    const texture = this.#newTexture({ repeat, mips: !srgb });
    gl.texImage2D(gl.TEXTURE_2D, 0, srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    if (!srgb) gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  }

  /**
   * @param {number[]} size
   * @returns {Target}
   */
  target(size, repeat = false) {
    const gl = this.gl;
    const texture = this.#newTexture({ repeat });
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, size[0], size[1]);
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return { texture, framebuffer, size };
  }

  /**
   * @param {ReturnType<Gpu["program"]>} pass
   * @param {Uniforms} uniforms
   * @param {{target?: Target, trails?: number}} options Without a target, draws to the canvas.
   */
  draw({ program, inputs }, uniforms, { target, trails } = {}) {
    const gl = this.gl;
    const size = target?.size ?? [gl.drawingBufferWidth, gl.drawingBufferHeight];
    gl.bindFramebuffer(gl.FRAMEBUFFER, target?.framebuffer ?? null);
    gl.viewport(0, 0, size[0], size[1]);
    gl.useProgram(program);
    let unit = 0;
    for (const { name, type, location } of inputs) {
      const value = name === "uPixels" ? size : uniforms[name];
      if (value === undefined) continue;
      if (type === gl.FLOAT) gl.uniform1f(location, /** @type {number} */ (value));
      if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, /** @type {number[]} */ (value));
      if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, /** @type {number[]} */ (value));
      if (type !== gl.SAMPLER_2D) continue;
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, value);
      gl.uniform1i(location, unit++);
    }
    if (trails === undefined) return gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.enable(gl.BLEND);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 16, trails);
    gl.disable(gl.BLEND);
  }
}
