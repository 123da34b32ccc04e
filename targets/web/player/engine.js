// Runs a pack's routines in one context, until that is lost. GL is used between enter() and leave().
import { checkLimits } from "./device.js";
import { FerncError } from "./error.js";
import { damaged } from "./pack.js";
import { turnedSide } from "./playback.js";
import { Programs } from "./programs.js";
import { State } from "./state.js";
import { EXACT_SAMPLING, Surface, getSampling, setSampling } from "./surface.js";

// What a browser's camera gives unless it is asked for another size.
const USUAL_FRAME = [640, 480];

export class Engine {
  width = 0;
  height = 0;
  parameters;

  /** The value of u_orientation. */
  #turns = 0;
  #mirror = 0;

  #gl;
  #pack;
  #isShared;
  #maxSize;
  #state;
  #programs;
  #surfaces;
  #passes = new Map();
  #writtenTables = new Set();
  #source = null;
  #appSampling = [...EXACT_SAMPLING];
  #pixel = new Uint8Array(4);

  constructor(gl, pack, parameters, isShared) {
    checkLimits(gl, pack.requires);
    const draws = [...pack.routines.values()].flat();
    this.parameters = parameters;
    this.#gl = gl;
    this.#pack = pack;
    this.#isShared = isShared;
    this.#maxSize = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    this.#state = new State(gl, Math.max(1, ...draws.map((draw) => draw.inputs.length)));
    this.#programs = new Programs(gl);
    this.#surfaces = new Map(pack.textures.map((each) => [each.name, new Surface(gl, each)]));
  }

  /**
   * Links what a usual frame needs, leaving the page free while the driver works. Any other draw
   * may never be made, so it waits until it is.
   */
  async prepare() {
    const { parameters } = this;
    parameters.beginFrame(...USUAL_FRAME);
    parameters.restart();
    const routines = [this.routine("import_rgb"), this.routine("frame")];
    const draws = routines.flat().filter((draw) => parameters.allow(draw));
    for (const draw of draws) this.#programs.start(draw);
    while (this.#programs.isBusy()) await new Promise((resolve) => setTimeout(resolve));
    for (const draw of draws) this.#pass(draw);
  }

  enter() {
    if (this.#isShared) this.#state.save();
    this.#state.apply();
  }

  leave() {
    if (this.#isShared) this.#state.restore();
  }

  /** Makes `input`, whose size is given, the upright `image`. */
  importImage(input, width, height, turns = 0, mirror = false) {
    this.#resize(turnedSide(width, height, turns), turnedSide(height, width, turns));
    this.#turns = turns;
    this.#mirror = mirror ? 1 : 0;
    if (input.texture) {
      this.#importTexture(input.texture);
      return;
    }
    const source = this.surface("source");
    if (input.data && input[Symbol.toStringTag] !== "ImageData") source.uploadBytes(input.data, width, height);
    else source.uploadElement(input);
    this.#source = source.texture;
    this.run("import_rgb");
  }

  write(name, texels) {
    const table = this.surface(name);
    table.write(texels);
    this.#writtenTables.add(table);
  }

  /** Undoes every write(). */
  restoreTables() {
    for (const table of this.#writtenTables) table.write();
    this.#writtenTables.clear();
  }

  /** Makes the draws whose conditions hold. Returns the last of them, or null. */
  run(name) {
    const draws = this.routine(name);
    const { parameters } = this;
    if (name === "frame") parameters.beginFrame(this.width, this.height);
    // The driver can work on all the new programs while the first is waited for.
    for (const draw of draws) {
      if (!this.#passes.has(draw) && parameters.allow(draw)) this.#programs.start(draw);
    }
    let last = null;
    for (const draw of draws) if (parameters.allow(draw)) this.draw((last = draw));
    return last;
  }

  /** An output of the routine `frame` is there already. Any other is drawn now. */
  fill(output) {
    const routine = named(this.#pack.outputs, output);
    if (routine !== "frame") this.run(routine);
  }

  drawOverlay() {
    this.fill("overlay");
    this.run("present");
  }

  drawCutout(invert) {
    this.#source = this.surface("matte").texture;
    this.run(invert ? "inverted_cutout" : "cutout");
  }

  draw(draw) {
    const gl = this.#gl;
    const pass = this.#pass(draw);
    gl.useProgram(pass.program);
    if (pass.destination.isSupplied) this.#bindScreen();
    else this.#bindLayer(pass, draw);
    for (const { unit, surface, sampler, texel } of pass.inputs) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      if (surface.isSupplied) gl.bindTexture(gl.TEXTURE_2D, this.#source);
      else surface.bindFor(this.width, this.height);
      gl.uniform1i(sampler, unit);
      if (texel) gl.uniform2f(texel, 1 / surface.width, 1 / (surface.height * surface.layers));
    }
    if (pass.orientation) gl.uniform2f(pass.orientation, this.#turns, this.#mirror);
    for (const { place, at } of pass.parameters) gl.uniform1f(at, this.parameters.values[place]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  read(name, into) {
    const surface = this.surface(name);
    const rows = surface.height * surface.layers;
    const pixels = into ?? new Uint8Array(4 * surface.width * rows);
    this.#readPixels(surface, surface.width, rows, pixels);
    return pixels;
  }

  /** Waits until a texture is drawn. In some browsers gl.finish() only flushes. */
  finish(name) {
    this.#readPixels(this.surface(name), 1, 1, this.#pixel);
  }

  routine(name) {
    return named(this.#pack.routines, name);
  }

  surface(name) {
    return named(this.#surfaces, name);
  }

  release() {
    for (const surface of this.#surfaces.values()) surface.release();
    this.#programs.release();
    this.#state.release();
  }

  #resize(width, height) {
    if (width === this.width && height === this.height) return;
    const extents = [...this.#surfaces.values()].map((surface) => surface.extent(width, height));
    const needed = Math.max(...extents);
    if (needed > this.#maxSize) {
      const lack = `MAX_TEXTURE_SIZE: needs ${needed}, has ${this.#maxSize}`;
      throw new FerncError("device", `a frame of ${width}x${height} is too large\n${lack}`);
    }
    this.width = width;
    this.height = height;
  }

  #importTexture(texture) {
    const gl = this.#gl;
    gl.bindTexture(gl.TEXTURE_2D, (this.#source = texture));
    getSampling(gl, this.#appSampling);
    setSampling(gl, EXACT_SAMPLING);
    try {
      this.run("import_rgb");
    } finally {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      setSampling(gl, this.#appSampling);
    }
  }

  #pass(draw) {
    return this.#passes.get(draw) ?? this.#createPass(draw);
  }

  #createPass(draw) {
    const program = this.#programs.linked(draw);
    const uniform = (name) => this.#gl.getUniformLocation(program, name);
    const pass = {
      program,
      destination: this.surface(draw.destination.name),
      size: uniform("u_target_size"),
      orientation: uniform("u_orientation"),
      parameters: this.#pack.parameters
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

  #bindLayer({ destination, size }, { name, layer }) {
    destination.bindFor(this.width, this.height);
    destination.bindFramebuffer(name);
    const { width, height } = destination;
    this.#gl.viewport(0, layer * height, width, height);
    this.#gl.uniform2f(size, width, height);
  }

  #bindScreen() {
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
  }

  #readPixels(surface, width, height, pixels) {
    surface.bindFramebuffer("read");
    this.#gl.readPixels(0, 0, width, height, this.#gl.RGBA, this.#gl.UNSIGNED_BYTE, pixels);
  }
}

function named(items, name) {
  if (!items.has(name)) throw damaged(`it has no ${name}`);
  return items.get(name);
}
