// What an app calls, on either API. core.d.ts documents it.
// Its `gpu` is a `WebGl` or a `WebGpu`, which makes the engine and says when that is lost.
import { findFault, timeFrame } from "./diagnostics.js";
import { FerncError, badInput } from "./error.js";
import { checkLanguage, fetchPack, parsePack } from "./pack.js";
import { Parameters } from "./parameters.js";
import { atFileSize } from "./pictures.js";
import { copyFirstChannel, quarterTurns, smoothingWeight } from "./playback.js";
import { drive, driveAsync } from "./steps.js";
import { checkSuits } from "./stub.js";

const HAVE_CURRENT_DATA = 2;

export class PlayerCore {
  selfTestFailure = "";

  #pack;
  #parameters;
  #gpu;
  #engine = null;
  #isPaused = false;
  #isReleased = false;
  #hasResult = false;
  #startFrame = engineRunFrame;
  #smoothing = 0;
  #matteClass = null;
  #pixels = null;
  #labels = null;
  #mattePixels = null;
  #matte = null;
  #sparePixels = null;
  /** The promise of the latest self-test or timing, while one is pending. */
  #check = null;

  /** `stub` has a generated class's constants, which the pack must agree with. */
  static async open(options, stub) {
    if (!(options.gl ?? options.canvas ?? globalThis.document ?? globalThis.OffscreenCanvas)) {
      throw new FerncError("device", "there is no canvas here: open the model in a browser");
    }
    const isUrl = typeof options.pack === "string" || options.pack instanceof URL;
    const pack = isUrl ? await fetchPack(options.pack) : parsePack(options.pack);
    checkLanguage(pack, this.LANGUAGE);
    if (stub) checkSuits(pack, stub);
    const player = new this(pack, options);
    await player.#gpu.opening;
    try {
      await player.#liveEngine().prepare();
    } catch (error) {
      // A lost context fails every check. The first call after its return builds it all again.
      if (!player.#gpu.isLost) {
        player.release();
        throw error;
      }
    }
    return player;
  }

  constructor(pack, gpu) {
    this.#pack = pack;
    this.#parameters = new Parameters(pack.parameters);
    this.#gpu = gpu;
    this.name = pack.name;
    this.kind = pack.kind;
    this.classes = pack.classes;
    this.views = pack.views;
    this.descriptor = pack.descriptor;
    gpu.onLost = () => this.#dropEngine();
  }

  get renderer() {
    return this.#gpu.renderer;
  }

  get isLost() {
    return this.#gpu.isLost;
  }

  get width() {
    return this.#hasResult ? this.#engine.width : 0;
  }

  get height() {
    return this.#hasResult ? this.#engine.height : 0;
  }

  get resultWidth() {
    return this.#hasResult ? this.#engine.surface("result").width : 0;
  }

  get resultHeight() {
    return this.#hasResult ? this.#engine.surface("result").height : 0;
  }

  get resultTexture() {
    return this.#hasResult ? this.#engine.surface("result").texture : null;
  }

  get smoothing() {
    return this.#smoothing;
  }

  set smoothing(amount) {
    if (!(typeof amount === "number" && amount >= 0 && amount <= 1)) {
      const shown = typeof amount === "string" ? `"${amount}"` : String(amount);
      throw badInput(`a smoothing of ${shown}`, "a number from 0 to 1");
    }
    this.#smoothing = amount;
  }

  get matteClass() {
    return this.#matteClass;
  }

  set matteClass(label) {
    const count = this.#parameters.has("matte") ? this.classes.length : 0;
    if (label !== null && !(Number.isInteger(label) && label >= 0 && label < count)) {
      const labels = `a label from 0 to ${count - 1}, or null`;
      throw badInput(`a matte class of ${label}`, count ? labels : "null: the model has no matte");
    }
    this.#matteClass = label;
  }

  get matteTexture() {
    const hasMatte = this.#hasResult && this.#parameters.get("matte");
    return hasMatte ? this.#engine.surface("matte").texture : null;
  }

  process(input, rotation = 0, mirror = false) {
    if (!this.#isRunning() || this.#check || input?.readyState < HAVE_CURRENT_DATA) return false;
    if (input?.naturalWidth) {
      if (!input.complete) return false;
      input = atFileSize(input);
    }
    if (input?.[Symbol.toStringTag] === "GPUTexture") {
      input = { texture: input, width: input.width, height: input.height };
    }
    const width = input?.videoWidth ?? input?.naturalWidth ?? input?.displayWidth ?? input?.width;
    const height =
      input?.videoHeight ?? input?.naturalHeight ?? input?.displayHeight ?? input?.height;
    const turns = quarterTurns(rotation);
    if (turns < 0) throw badInput(`a rotation of ${rotation}`, "0, 90, 180 or 270");
    checkSize(width, height);
    if ("data" in input) checkBytes(input.data, width * height);
    if ("texture" in input) this.#gpu.checkTexture(input.texture);

    const parameters = this.#parameters;
    if (parameters.has("smoothing")) parameters.set("smoothing", smoothingWeight(this.#smoothing));
    if (parameters.has("matte")) parameters.set("matte", (this.#matteClass ?? -1) + 1);
    // After a lost context or a frame that failed, there is nothing to continue.
    if (!this.#hasResult) parameters.restart();
    this.#hasResult = false;
    try {
      const engine = this.#enter();
      engine.importImage(input, width, height, turns, mirror);
      this.#startFrame(engine);
      this.#hasResult = true;
    } catch (error) {
      if (!this.#gpu.isLost) throw error;
    } finally {
      this.#leave();
    }
    return this.#hasResult;
  }

  drawOverlay() {
    return this.#show(engineDrawOverlay);
  }

  drawCutout(invert = false) {
    if (this.#hasResult) this.#checkMatte();
    return this.#show(engineDrawCutout, invert);
  }

  read(into) {
    const size = 4 * this.resultWidth * this.resultHeight;
    const pixels = into ?? (this.#pixels = reused(this.#pixels, size));
    checkRoom(pixels, size);
    return this.readTexture("result", pixels);
  }

  readLabels(into) {
    const count = this.resultWidth * this.resultHeight;
    const labels = into ?? (this.#labels = reused(this.#labels, count));
    checkRoom(labels, count);
    copyFirstChannel(this.read(), count, labels);
    return labels;
  }

  readMatte(into) {
    this.#checkMatte();
    const count = this.width * this.height;
    const matte = into ?? (this.#matte = reused(this.#matte, count));
    checkRoom(matte, count);
    this.#mattePixels = reused(this.#mattePixels, 4 * count);
    copyFirstChannel(this.readTexture("matte", this.#mattePixels), count, matte);
    return matte;
  }

  async readAsync(into) {
    const size = 4 * this.resultWidth * this.resultHeight;
    const pixels = into ?? new Uint8Array(size);
    checkRoom(pixels, size);
    return this.readTextureAsync("result", pixels);
  }

  async readLabelsAsync(into) {
    const count = this.resultWidth * this.resultHeight;
    return this.#firstChannel((pixels) => this.readAsync(pixels), count, into);
  }

  async readMatteAsync(into) {
    this.#checkMatte();
    const read = (pixels) => this.readTextureAsync("matte", pixels);
    return this.#firstChannel(read, this.width * this.height, into);
  }

  selfTest() {
    this.#checkUntested();
    return this.#mustRun(() => drive(this.#testing(false)));
  }

  selfTestAsync() {
    return this.#inTurn(() => driveAsync(this.#testing(true), (it) => this.#mustRun(it)));
  }

  timeFrame(width = 640, height = 480) {
    const time = () => {
      checkSize(width, height, "at least 1x1");
      return this.#mustRun((engine) => {
        engine.checkFits(width, height);
        this.#hasResult = false;
        return timeFrame(engine, this.#pack.goldens[0], width, height);
      });
    };
    if (!this.constructor.CAN_WAIT) return this.#inTurn(time);
    this.#checkUntested();
    return time();
  }

  pause() {
    this.#isPaused = true;
  }

  resume() {
    this.#isPaused = false;
    if (this.#isRunning()) this.#liveEngine();
  }

  release() {
    if (this.#isReleased) return;
    this.#isReleased = true;
    this.#dropEngine();
    this.#pixels = this.#labels = this.#mattePixels = this.#matte = this.#sparePixels = null;
    this.#gpu.release();
  }

  deferFrame(instead = () => {}) {
    this.#startFrame = instead;
  }

  writeTable(name, texels) {
    this.#mustRun(engineWrite, name, texels);
  }

  runRoutine(name) {
    this.#mustRun(engineRun, name);
  }

  tryRoutine(name) {
    return this.#attempt(engineRun, name);
  }

  readTexture(name, into) {
    return this.#mustRun(engineRead, name, into);
  }

  async readTextureAsync(name, into) {
    return this.#mustRun(engineReadAsync, name, into);
  }

  readOutput(name, into) {
    this.#fill(name);
    return this.readTexture(name, into);
  }

  async readOutputAsync(name, into) {
    this.#fill(name);
    return this.readTextureAsync(name, into);
  }

  checkFrame() {
    if (!this.#hasResult) throw new FerncError("state", "there is no frame: process one first");
  }

  #fill(output) {
    this.checkFrame();
    this.#mustRun(engineFill, output);
  }

  async #firstChannel(read, count, into) {
    const channel = into ?? new Uint8Array(count);
    checkRoom(channel, count);
    // Another read may be pending, so the spare array is taken and given back.
    const pixels = reused(this.#sparePixels, 4 * count);
    this.#sparePixels = null;
    copyFirstChannel(await read(pixels), count, channel);
    this.#sparePixels = pixels;
    return channel;
  }

  *#testing(isAsync) {
    const engine = this.#engine;
    this.#hasResult = false;
    // The goldens need programs that may not be linked yet. WebGPU never blocks for those.
    if (isAsync) yield engine.link?.(engine.routine("frame"));
    const read = (name) => (isAsync ? engine.readAsync(name) : engine.read(name));
    this.selfTestFailure = yield* findFault(engine, this.#pack.goldens, read);
    return !this.selfTestFailure;
  }

  /** Self-tests and timings run one after another, and frames are skipped meanwhile. */
  async #inTurn(start) {
    const check = (this.#check = this.#check?.then(start, start) ?? Promise.resolve(start()));
    try {
      return await check;
    } finally {
      if (this.#check === check) this.#check = null;
    }
  }

  #checkUntested() {
    if (this.#check) throw new FerncError("state", "a self-test is pending: await it first");
  }

  #dropEngine() {
    this.#engine?.release();
    this.#engine = null;
    this.#hasResult = false;
  }

  #isRunning() {
    if (this.#isReleased) throw new FerncError("state", "the player has been released");
    return !this.#isPaused && !this.#gpu.isLost;
  }

  #liveEngine() {
    return (this.#engine ??= this.#gpu.createEngine(this.#pack, this.#parameters));
  }

  #enter() {
    this.#liveEngine().enter();
    return this.#engine;
  }

  #leave() {
    if (!this.#gpu.isLost) this.#engine?.leave();
  }

  #checkMatte() {
    if (this.matteTexture) return;
    throw new FerncError("state", "there is no matte: set matteClass, then process a frame");
  }

  /** Like a frame, a drawing is skipped while the player is paused or the GPU is lost. */
  #show(action, argument) {
    return this.#isRunning() && this.#attempt(action, argument);
  }

  #attempt(action, argument) {
    if (!this.#hasResult || this.#gpu.isLost) return false;
    try {
      action(this.#enter(), argument);
    } catch (error) {
      if (!this.#gpu.isLost) throw error;
    } finally {
      this.#leave();
    }
    return !this.#gpu.isLost;
  }

  /** For calls that must return a value. They throw where a frame would be skipped. */
  #mustRun(action, first, second) {
    const { noun } = this.#gpu;
    if (!this.#isRunning()) throw new FerncError("state", `the player is paused or has no ${noun}`);
    try {
      const answer = action(this.#enter(), first, second);
      if (!this.#gpu.isLost || answer instanceof Promise) return answer;
    } catch (error) {
      if (!this.#gpu.isLost) throw error;
    } finally {
      this.#leave();
    }
    throw new FerncError("state", `the ${noun} was lost`);
  }
}

// These are defined once, because closures would be allocated in every frame.
const engineWrite = (engine, name, texels) => engine.write(name, texels);
const engineRunFrame = (engine) => engine.run("frame");
const engineRun = (engine, name) => engine.run(name);
const engineDrawOverlay = (engine) => engine.drawOverlay();
const engineDrawCutout = (engine, invert) => engine.drawCutout(invert);
const engineRead = (engine, name, into) => engine.read(name, into);
const engineReadAsync = (engine, name, into) => engine.readAsync(name, into);
const engineFill = (engine, name) => engine.fill(name);

function reused(bytes, size) {
  return bytes?.length === size ? bytes : new Uint8Array(size);
}

function isBytes(data) {
  return data?.[Symbol.toStringTag]?.startsWith("Uint8"); // instanceof fails across frames
}

function checkSize(width, height, expected = "a loaded picture of at least 1x1") {
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    throw badInput(`a size of ${width}x${height}`, expected);
  }
}

function checkBytes(data, count) {
  if (!isBytes(data) || (data.length !== 3 * count && data.length !== 4 * count)) {
    throw badInput(`${data?.length} values`, `${3 * count} bytes of RGB or ${4 * count} of RGBA`);
  }
}

function checkRoom(bytes, size) {
  if (!size) throw new FerncError("state", "there is no result: process a frame first");
  if (!isBytes(bytes) || bytes.length < size) {
    throw badInput(`room for ${bytes.length} values`, `${size} bytes`);
  }
}
