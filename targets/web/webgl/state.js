// The context-wide state that draws depend on: sets the player's, and saves and restores the app's.

export const CORNER = 0; // the location of a_corner
const VERTEX_ARRAY_BINDING = 0x85b5; // in WebGL 2 and in OES_vertex_array_object alike

export class State {
  #gl;
  #triangle;
  #arrays;
  #array;
  #settings = [];

  constructor(gl, units) {
    this.#gl = gl;
    this.#arrays = vertexArrays(gl);
    this.#array = this.#arrays?.create();
    const isWebGl2 = "bindSampler" in gl;

    // Settings are saved in this order and restored in the reverse, as some depend on others.
    if (isWebGl2) this.#addWebGl2();
    this.#addParameter(gl.CURRENT_PROGRAM, (program) => gl.useProgram(program));
    this.#addParameter(gl.FRAMEBUFFER_BINDING, (framebuffer) =>
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER, framebuffer),
    );
    this.#addParameter(gl.VIEWPORT, (box) => gl.viewport(box[0], box[1], box[2], box[3]));
    const setMask = (on) => gl.colorMask(on[0], on[1], on[2], on[3]);
    this.#addParameter(gl.COLOR_WRITEMASK, setMask, [true, true, true, true]);
    this.#addSwitches(gl.BLEND, gl.CULL_FACE, gl.DEPTH_TEST, gl.DITHER, gl.SCISSOR_TEST);
    this.#addSwitches(gl.STENCIL_TEST, gl.SAMPLE_COVERAGE, gl.SAMPLE_ALPHA_TO_COVERAGE);
    this.#addPixelStore(1, gl.PACK_ALIGNMENT, gl.UNPACK_ALIGNMENT);
    this.#addPixelStore(0, gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL);
    this.#addPixelStore(gl.NONE, gl.UNPACK_COLORSPACE_CONVERSION_WEBGL);
    this.#addParameter(gl.ACTIVE_TEXTURE, (unit) => gl.activeTexture(unit));
    for (let unit = 0; unit < units; unit++) this.#addUnit(unit, isWebGl2);
    this.#addParameter(gl.ARRAY_BUFFER_BINDING, (buffer) => gl.bindBuffer(gl.ARRAY_BUFFER, buffer));
    if (this.#arrays) this.#addParameter(VERTEX_ARRAY_BINDING, this.#arrays.bind, this.#array);
    else this.#addAttributes();
  }

  save() {
    for (const setting of this.#settings) setting.saved = setting.get();
  }

  restore() {
    for (let at = this.#settings.length - 1; at >= 0; at--) {
      this.#settings[at].set(this.#settings[at].saved);
    }
  }

  apply() {
    const gl = this.#gl;
    for (const { set, wanted } of this.#settings) if (wanted !== undefined) set(wanted);
    gl.activeTexture(gl.TEXTURE0);
    const isNew = !this.#triangle;
    gl.bindBuffer(gl.ARRAY_BUFFER, (this.#triangle ??= gl.createBuffer()));
    if (isNew) gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(-1, -1, 3, -1, -1, 3), gl.STATIC_DRAW);
    gl.enableVertexAttribArray(CORNER);
    gl.vertexAttribPointer(CORNER, 2, gl.FLOAT, false, 0, 0);
  }

  /** Puts one parameter back as it was at the last save(). */
  restoreOne(name) {
    for (const setting of this.#settings) if (setting.name === name) setting.set(setting.saved);
  }

  release() {
    this.#gl.deleteBuffer(this.#triangle ?? null);
    this.#arrays?.remove(this.#array);
  }

  /** A setting with no `wanted` value is one that the engine sets before each use. */
  #add(get, set, wanted, name) {
    this.#settings.push({ get, set, wanted, name, saved: null });
  }

  #addParameter(name, set, wanted) {
    this.#add(() => this.#gl.getParameter(name), set, wanted, name);
  }

  #addSwitches(...names) {
    const gl = this.#gl;
    for (const name of names) {
      this.#add(() => gl.isEnabled(name), (on) => (on ? gl.enable(name) : gl.disable(name)), false);
    }
  }

  #addPixelStore(wanted, ...names) {
    for (const name of names) {
      this.#addParameter(name, (value) => this.#gl.pixelStorei(name, value), wanted);
    }
  }

  #addUnit(unit, hasSampler) {
    const gl = this.#gl;
    const getTexture = () => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      return gl.getParameter(gl.TEXTURE_BINDING_2D);
    };
    this.#add(getTexture, (texture) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
    });
    if (hasSampler) this.#addParameter(gl.SAMPLER_BINDING, (it) => gl.bindSampler(unit, it), null);
  }

  #addWebGl2() {
    const gl = this.#gl;
    // The program cannot be changed while transform feedback runs.
    const pauseFeedback = () => {
      const isActive = gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE);
      const isRunning = isActive && !gl.getParameter(gl.TRANSFORM_FEEDBACK_PAUSED);
      if (isRunning) gl.pauseTransformFeedback();
      return isRunning;
    };
    this.#add(pauseFeedback, (wasRunning) => wasRunning && gl.resumeTransformFeedback());
    this.#addParameter(gl.READ_FRAMEBUFFER_BINDING, (framebuffer) =>
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer),
    );
    for (const buffer of ["PIXEL_PACK_BUFFER", "PIXEL_UNPACK_BUFFER"]) {
      this.#addParameter(gl[`${buffer}_BINDING`], (it) => gl.bindBuffer(gl[buffer], it), null);
    }
    this.#addSwitches(gl.RASTERIZER_DISCARD);
    this.#addPixelStore(0, gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS);
    this.#addPixelStore(0, gl.UNPACK_ROW_LENGTH, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_ROWS);
  }

  /** Without vertex array objects, the player shares the app's attributes. */
  #addAttributes() {
    const gl = this.#gl;
    for (let index = gl.getParameter(gl.MAX_VERTEX_ATTRIBS) - 1; index >= 0; index--) {
      const enable = (on) =>
        on ? gl.enableVertexAttribArray(index) : gl.disableVertexAttribArray(index);
      this.#add(() => gl.getVertexAttrib(index, gl.VERTEX_ATTRIB_ARRAY_ENABLED), enable, false);
    }
    const pointer = {};
    const getPointer = () => {
      pointer.buffer = gl.getVertexAttrib(CORNER, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
      pointer.size = gl.getVertexAttrib(CORNER, gl.VERTEX_ATTRIB_ARRAY_SIZE);
      pointer.type = gl.getVertexAttrib(CORNER, gl.VERTEX_ATTRIB_ARRAY_TYPE);
      pointer.normalized = gl.getVertexAttrib(CORNER, gl.VERTEX_ATTRIB_ARRAY_NORMALIZED);
      pointer.stride = gl.getVertexAttrib(CORNER, gl.VERTEX_ATTRIB_ARRAY_STRIDE);
      pointer.offset = gl.getVertexAttribOffset(CORNER, gl.VERTEX_ATTRIB_ARRAY_POINTER);
      return pointer;
    };
    this.#add(getPointer, ({ buffer, size, type, normalized, stride, offset }) => {
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.vertexAttribPointer(CORNER, size, type, normalized, stride, buffer ? offset : 0);
    });
  }
}

function vertexArrays(gl) {
  const owner = "bindVertexArray" in gl ? gl : gl.getExtension("OES_vertex_array_object");
  if (!owner) return null;
  const method = (verb) => owner[`${verb}VertexArray${owner === gl ? "" : "OES"}`].bind(owner);
  return { create: method("create"), bind: method("bind"), remove: method("delete") };
}
