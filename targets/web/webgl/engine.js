// Runs a pack's routines in one context, until that is lost. GL is used between enter() and leave().
import { EngineCore, isBytesInput } from "../player/engine.js";
import { sleep } from "../player/steps.js";
import { Programs } from "./programs.js";
import { Readback, directly } from "./readback.js";
import { State } from "./state.js";
import { EXACT_SAMPLING, Surface, getSampling, setSampling } from "./surface.js";

// How long the page may be kept waiting, if one program does not take longer.
const SLICE_MS = 8;
// The pause between two programs that are linked in the background.
const REST_MS = 20;

export class Engine extends EngineCore {
  #gl;
  #isShared;
  #isLlvmpipe;
  #state;
  #programs;
  #readback;
  #surfaces;
  #isReleased = false;
  #passes = new Map();
  /** Whether the upload was upright already, so that draws read it in place of `image`. */
  #isSourceImage = false;
  #appSampling = [...EXACT_SAMPLING];
  #pixel = new Uint8Array(4);

  constructor(gl, pack, parameters, isShared, isLlvmpipe) {
    const surfaces = pack.textures.map((each) => new Surface(gl, each));
    super(pack, parameters, surfaces, ["MAX_TEXTURE_SIZE", gl.getParameter(gl.MAX_TEXTURE_SIZE)]);
    this.#gl = gl;
    this.#isShared = isShared;
    this.#isLlvmpipe = isLlvmpipe;
    this.#state = new State(gl, Math.max(1, ...this.allDraws.map((draw) => draw.inputs.length)));
    this.#programs = new Programs(gl);
    this.#readback = new Readback(gl);
    this.#surfaces = surfaces;
  }

  get isReadAltered() {
    return this.#readback.isAltered;
  }

  /** Waits for the programs of a usual frame. The others are then linked in the background. */
  async prepare() {
    this.enter();
    this.leave();
    await this.link(this.usual(this.allDraws));
    this.#linkInBackground();
  }

  /** Links these draws without blocking the page. */
  async link(draws) {
    await this.#programs.linkAhead(draws);
    let deadline = performance.now() + SLICE_MS;
    for (const draw of draws) {
      if (this.#isReleased) return;
      this.pass(draw);
      if (performance.now() < deadline) continue;
      await sleep();
      deadline = performance.now() + SLICE_MS;
    }
  }

  enter() {
    if (this.#isShared) this.#state.save();
    this.#state.apply();
    if (this.#isLlvmpipe && !this.#isShared) blendAsCopy(this.#gl);
    this.#readback.probe();
  }

  leave() {
    if (this.#isShared) this.#state.restore();
  }

  upload(input, width, height) {
    this.#isSourceImage = false;
    if (input.texture) {
      this.#importTexture(input.texture);
      return;
    }
    const source = this.surface("source");
    const isBytes = isBytesInput(input);
    if (isBytes) source.uploadBytes(input.data, width, height);
    else source.uploadElement(input);
    this.source = source.texture;
    // RGB is always copied, since a driver may recompile a shader for each format that it reads.
    const isRgba = !isBytes || input.data.length === 4 * width * height;
    this.#isSourceImage = isRgba && !this.turns && !this.mirror;
    if (!this.#isSourceImage) this.run("import_rgb");
  }

  /** An app's viewport may be far larger than the frame, so there the overlay is only stretched. */
  drawOverlay() {
    if (!this.#isShared) return super.drawOverlay();
    this.fill("overlay");
    this.run("present");
  }

  pass(draw) {
    return this.#passes.get(draw) ?? this.#createPass(draw);
  }

  draw(draw) {
    const gl = this.#gl;
    const pass = this.pass(draw);
    gl.useProgram(pass.program);
    if (pass.destination.isSupplied) this.#bindScreen(pass);
    else this.#bindLayer(pass, draw);
    for (const input of pass.inputs) this.#bindInput(input);
    if (pass.orientation) gl.uniform2f(pass.orientation, this.turns, this.mirror);
    for (const { place, at } of pass.parameters) gl.uniform1f(at, this.parameters.values[place]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  read(name, into) {
    const surface = this.surface(name);
    const rows = surface.height * surface.layers;
    const pixels = into ?? new Uint8Array(4 * surface.width * rows);
    surface.bindFramebuffer();
    this.#readback.now(surface.width, rows, pixels);
    this.#checkFramebuffers();
    return pixels;
  }

  readAsync(name, into) {
    const surface = this.surface(name);
    const { width, height, layers } = surface;
    const pixels = into ?? new Uint8Array(4 * width * height * layers);
    surface.bindFramebuffer();
    return this.#readback.later(width, height * layers, pixels).then(() => {
      if (this.#isReleased || !this.#surfaces.some((each) => each.uncheckedPass)) return pixels;
      this.enter();
      try {
        this.#checkFramebuffers();
      } finally {
        this.leave();
      }
      return pixels;
    });
  }

  /** Waits until a texture is drawn. In some browsers gl.finish() only flushes. */
  finish(name) {
    this.surface(name).bindFramebuffer();
    directly(this.#gl, 1, 1, this.#pixel);
    this.#checkFramebuffers();
  }

  release() {
    super.release();
    this.#isReleased = true;
    this.#programs.release();
    this.#state.release();
  }

  #importTexture(texture) {
    const gl = this.#gl;
    gl.bindTexture(gl.TEXTURE_2D, (this.source = texture));
    getSampling(gl, this.#appSampling);
    setSampling(gl, EXACT_SAMPLING);
    try {
      this.run("import_rgb");
    } finally {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      setSampling(gl, this.#appSampling);
    }
  }

  /** It never asks for the outcome, which would block. A draw's first use reports any error. */
  async #linkInBackground() {
    for (const draw of this.allDraws.filter((each) => !this.#passes.has(each))) {
      await sleep(REST_MS);
      if (this.#isReleased || this.#gl.isContextLost()) return;
      this.#programs.start(draw);
      await this.#programs.linkAhead([draw]);
    }
  }

  #createPass(draw) {
    const program = this.#programs.linked(draw);
    const uniform = (name) => this.#gl.getUniformLocation(program, name);
    const pass = {
      program,
      destination: this.surface(draw.destination.name),
      size: uniform("u_target_size"),
      orientation: uniform("u_orientation"),
      parameters: this.pack.parameters
        .map(({ name }, place) => ({ place, at: uniform(`u_${name}`) }))
        .filter(({ at }) => at),
      inputs: draw.inputs.map(({ sampler, texture }, unit) => ({
        unit,
        surface: this.surface(texture.name),
        sampler: uniform(sampler),
        texel: uniform(`${sampler}_texel`),
      })),
    };
    this.#passes.set(draw, pass);
    return pass;
  }

  #bindInput({ unit, surface, sampler, texel }) {
    const gl = this.#gl;
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.uniform1i(sampler, unit);
    if (surface.isSupplied) {
      gl.bindTexture(gl.TEXTURE_2D, this.source);
    } else if (this.#isSourceImage && surface.name === "image") {
      gl.bindTexture(gl.TEXTURE_2D, this.surface("source").texture);
      gl.uniform2f(texel, 1 / this.width, 1 / this.height);
    } else {
      surface.bindFor(this.width, this.height);
      if (texel) gl.uniform2f(texel, 1 / surface.width, 1 / (surface.height * surface.layers));
    }
  }

  #bindLayer({ destination, size }, { name, layer, layers }) {
    destination.bindFor(this.width, this.height);
    destination.bindFramebuffer(name);
    const { width, height } = destination;
    this.#gl.viewport(0, layer * height, width, layers * height);
    this.#gl.uniform2f(size, width, height);
  }

  #bindScreen({ size }) {
    const gl = this.#gl;
    if (this.#isShared) {
      this.#state.restoreOne(gl.FRAMEBUFFER_BINDING);
      this.#state.restoreOne(gl.VIEWPORT);
      return;
    }
    if (gl.canvas.width !== this.width) gl.canvas.width = this.width;
    if (gl.canvas.height !== this.height) gl.canvas.height = this.height;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.uniform2f(size, this.width, this.height);
  }

  #checkFramebuffers() {
    for (const surface of this.#surfaces) if (surface.uncheckedPass) surface.checkFramebuffer();
  }
}

/** Mesa's software driver compiles a shader twice unless it blends. This blend changes no byte. */
function blendAsCopy(gl) {
  gl.enable(gl.BLEND);
  gl.blendEquation(gl.FUNC_ADD);
  gl.blendFunc(gl.ONE, gl.ZERO);
}
