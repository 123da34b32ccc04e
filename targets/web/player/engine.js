// What the engines share: the frame's size, and which of a pack's draws are made.
// Each engine adds `prepare`, `enter`, `leave`, `upload`, `pass`, `draw`, its reads and `finish`.
import { FerncError } from "./error.js";
import { damaged } from "./pack.js";
import { longestSide, turnedSide } from "./playback.js";

// What a browser's camera gives unless it is asked for another size.
const USUAL_FRAME = [640, 480];

export class EngineCore {
  width = 0;
  height = 0;
  turns = 0;
  mirror = 0;
  /** What a draw reads in place of the texture `source`. */
  source = null;

  #routines;
  #surfaces;
  #sizeLimit;
  #writtenTables = new Set();

  /** `sizeLimit` is the name and the value of the device's limit on a texture's side. */
  constructor(pack, parameters, surfaces, sizeLimit) {
    this.pack = pack;
    this.parameters = parameters;
    this.#routines = new Map(pack.routines).set("canvas_overlay", canvasOverlay(pack));
    this.#surfaces = new Map(surfaces.map((surface) => [surface.name, surface]));
    this.#sizeLimit = sizeLimit;
  }

  get allDraws() {
    return [...this.#routines.values()].flat();
  }

  /** Those of `draws` that a camera's usual frame makes, with no smoothing and no matte. */
  usual(draws) {
    this.parameters.beginFrame(...USUAL_FRAME);
    this.parameters.restart();
    return draws.filter((draw) => this.parameters.allow(draw));
  }

  /** Turns `input`, whose size is given, upright and makes it the texture `image`. */
  importImage(input, width, height, turns = 0, mirror = false) {
    this.resize(turnedSide(width, height, turns), turnedSide(height, width, turns));
    this.turns = turns;
    this.mirror = mirror ? 1 : 0;
    this.upload(input, width, height);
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
    // Linking waits for earlier draws, so all of it is done before the first.
    for (const draw of draws) if (parameters.allow(draw)) this.pass(draw);
    let last = null;
    for (const draw of draws) if (parameters.allow(draw)) this.draw((last = draw));
    return last;
  }

  /** An output of the routine `frame` is there already. Any other is drawn now. */
  fill(output) {
    const routine = named(this.pack.outputs, output);
    if (routine !== "frame") this.run(routine);
  }

  drawOverlay() {
    this.run("canvas_overlay");
  }

  drawCutout(invert) {
    this.source = this.surface("matte").texture;
    this.run(invert ? "inverted_cutout" : "cutout");
  }

  routine(name) {
    return named(this.#routines, name);
  }

  surface(name) {
    return named(this.#surfaces, name);
  }

  release() {
    for (const surface of this.#surfaces.values()) surface.release();
  }

  checkFits(width, height) {
    const [name, limit] = this.#sizeLimit;
    const sides = this.pack.textures.map(({ layout }) => longestSide(layout, width, height));
    const needed = Math.max(width, height, ...sides);
    checkNeeds(`a frame of ${width}x${height} is too large`, [[name, limit, needed]]);
  }

  resize(width, height) {
    if (width === this.width && height === this.height) return;
    this.checkFits(width, height);
    this.width = width;
    this.height = height;
  }
}

/** Each of `needs` is a limit's name, its value on the device, and what it must reach. */
export function checkNeeds(heading, needs) {
  const lacking = needs.flatMap(([name, available, needed]) =>
    available < needed ? `${name}: needs ${needed}, has ${available}` : [],
  );
  if (lacking.length) throw new FerncError("device", [heading, ...lacking].join("\n"));
}

/** Whether an input is the app's bytes. An ImageData has `data` too, but is a photo. */
export function isBytesInput(input) {
  return input.data && input[Symbol.toStringTag] !== "ImageData";
}

/** Whether an input is a video or a VideoFrame. */
export function isVideo(input) {
  return Boolean(input.videoWidth ?? input.displayWidth);
}

/** The canvas has the frame's size, so the overlay can be drawn there without a copy. */
function canvasOverlay({ routines, outputs }) {
  const [{ vertex, destination }] = named(routines, "present");
  const draws = named(routines, named(outputs, "overlay"));
  return [...draws.slice(0, -1), { ...draws.at(-1), vertex, destination }];
}

function named(items, name) {
  if (!items.has(name)) throw damaged(`it has no ${name}`);
  return items.get(name);
}
