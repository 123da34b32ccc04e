// A player that finds targets and tracks them. It draws and reads; fit.js decides what is needed.
// detector.d.ts documents it.
import * as fit from "./fit.js";
import { FerncError, badInput } from "./player/error.js";
import { damaged } from "./player/pack.js";
import { drive } from "./player/steps.js";
import { Report } from "./report.js";

// The output for each stride.
const GLANCES = { 1: "glance1", 2: "glance2", 4: "glance4" };
const CAMERA_INPUTS = new Set(["HTMLVideoElement", "VideoFrame"]);

/** The class, over the player of either API. */
export function detectorOn(Player) {
  return class Detector extends Player {
    #session = new fit.Session();
    #store;
    #index;
    #report;
    #tracking = true;
    /** Whether the app has turned tracking on itself, and so gives no unrelated photos. */
    #isVideo = false;
    #continues = false;
    #sharesResult = false;
    #inputType = "";

    // Of the last frame.
    #isPhoto = false;
    #hasSearchDraws = false;
    #isDetected = false;
    /** The answer of `detectAsync`, until it is given. */
    #pending = null;

    #glanceName = "";
    #glanceTexels = null;
    #records = null;
    #keypointRecords = null;
    #keypoints = new Float32Array(fit.KEYPOINTS_SIZE);
    #projection = new Float64Array(16);

    constructor(pack, options) {
      const { classes, views, catalogue } = pack;
      if (!fit.catalogueIsSound(catalogue, catalogue.length, classes.length, views.length)) {
        throw damaged("its catalogue does not suit its targets");
      }
      super(pack, options);
      const opened = this.#session.catalogue;
      this.#store = new Uint8Array(fit.storeSize(catalogue, catalogue.length));
      this.#index = new Int32Array(fit.indexSize(catalogue));
      fit.openCatalogue(opened, catalogue, catalogue.length, this.#store, this.#index);
      this.#report = new Report(this.#session, classes, views);
      this.deferFrame((engine) => this.#startFrame(engine));
    }

    get tracking() {
      return this.#tracking;
    }

    set tracking(isOn) {
      if (typeof isOn !== "boolean") throw badInput(`a tracking of ${isOn}`, "true or false");
      if (isOn !== this.#tracking) this.#isDetected = false;
      this.#tracking = this.#isVideo = isOn;
    }

    get lost() {
      return this.#report.lost;
    }

    /** An app may keep the texture and sample it unasked, so every frame fills it from now on. */
    get resultTexture() {
      this.#sharesResult = true;
      if (this.width && !this.#hasSearchDraws) this.#hasSearchDraws = this.tryRoutine("frame");
      return super.resultTexture;
    }

    setIntrinsics(fx, fy, cx, cy) {
      if (!fit.setCamera(this.#session.camera, fx, fy, cx, cy)) {
        throw badInput(`intrinsics of ${fx}, ${fy}, ${cx}, ${cy}`, "fx and fy above 0, cx and cy");
      }
      this.#isDetected = false;
    }

    projection(near = 0.01, far = 100) {
      const { camera } = this.#session;
      if (!camera.width) this.checkFrame();
      if (!fit.writeProjection(camera, near, far, this.#projection)) {
        throw badInput(`a near of ${near} and a far of ${far}`, "0 < near < far");
      }
      return this.#projection;
    }

    restart() {
      this.#continues = false;
    }

    process(input, rotation, mirror) {
      const type = input?.[Symbol.toStringTag];
      // A pending answer may yet need a search of its own frame. A camera has more frames to give.
      if (this.#pending && (this.#isVideo || CAMERA_INPUTS.has(type))) return false;
      this.#checkIdle();
      // There is no last frame after a self-test, a timing or a lost context.
      if (!this.width) this.restart();
      this.#inputType = type;
      return super.process(input, rotation, mirror);
    }

    detect() {
      if (!Player.CAN_WAIT) return this.detectAsync();
      this.#checkIdle();
      return drive(this.#detecting(false));
    }

    async detectAsync() {
      this.#pending ??= Promise.resolve(drive(this.#detecting(true)));
      const pending = this.#pending;
      try {
        return await pending;
      } finally {
        if (this.#pending === pending) this.#pending = null;
      }
    }

    read(into) {
      if (!Player.CAN_WAIT) return this.readAsync(into);
      this.#drawSearch();
      return super.read(into);
    }

    async readAsync(into) {
      this.#drawSearch();
      return super.readAsync(into);
    }

    keypoints() {
      if (!Player.CAN_WAIT) return this.keypointsAsync();
      this.#drawSearch();
      this.#keypointRecords = this.readOutput("keypoints", this.#keypointRecords);
      return this.#decoded(this.#keypointRecords, this, this.#keypoints);
    }

    async keypointsAsync() {
      this.#drawSearch();
      const size = { width: this.width, height: this.height };
      const records = await this.readOutputAsync("keypoints");
      return this.#decoded(records, size, new Float32Array(fit.KEYPOINTS_SIZE));
    }

    #decoded(records, { width, height }, into) {
      const count = fit.listKeypoints(this.#session, records, width, height, into);
      return into.subarray(0, fit.KEYPOINT_FIELDS * count);
    }

    #checkIdle() {
      if (!this.#pending) return;
      throw new FerncError("state", "the last frame's detections are pending: await them first");
    }

    /** Sets the GPU to what `detect` is sure to need. */
    #startFrame(engine) {
      const session = this.#session;
      const { camera } = session;
      const { width, height } = engine;
      if (width !== camera.width || height !== camera.height) this.#resize(width, height);
      this.#isDetected = false;
      session.mayBePhoto = !this.#isVideo && !CAMERA_INPUTS.has(this.#inputType);
      this.#isPhoto = session.mayBePhoto && this.#inputType === "HTMLImageElement";
      const follows = this.#tracking && this.#continues && !this.#isPhoto;
      this.#hasSearchDraws = !follows || this.#sharesResult || fit.expectsSearch(session);
      if (fit.needsGlance(session)) engine.run(this.#glanceName);
      if (this.#hasSearchDraws) engine.run("frame");
    }

    #resize(width, height) {
      fit.sizeCamera(this.#session.camera, width, height);
      this.#glanceName = GLANCES[fit.glanceStride(width, height)];
      this.#glanceTexels = null;
      this.restart();
    }

    #drawSearch() {
      if (!this.width || this.#hasSearchDraws) return;
      this.runRoutine("frame");
      this.#hasSearchDraws = true;
    }

    *#detecting(isAsync) {
      if (!this.width) throw new FerncError("state", "there is no result: process a frame first");
      if (this.#isDetected) return this.#report.detections;
      // These are set first, so that what the app changes during a wait is not undone.
      const continues = this.#continues;
      this.#continues = this.#isDetected = true;
      try {
        yield* this.#fitting(continues, isAsync);
      } catch (error) {
        this.#continues &&= continues;
        this.#isDetected = false;
        throw error;
      }
      return this.#report.detections;
    }

    *#fitting(continues, isAsync) {
      const session = this.#session;
      const { width, height, smoothing } = this;
      const tracking = this.#tracking && !this.#isPhoto;
      const hasGlance = fit.needsGlance(session);
      const isSearchSure = !(tracking && continues) || fit.expectsSearch(session);

      // A read can fail, so as many as possible come before the session changes.
      const glance = hasGlance && this.#readGlance(isAsync);
      const early = isSearchSure && this.#readRecords(isAsync);
      if (isAsync) yield Promise.all([glance, early]);
      if (hasGlance) this.#glanceTexels = yield glance;

      fit.beginTargets(session, width, height, continues, tracking, smoothing);
      if (hasGlance) fit.followTargets(session, this.#store, this.#glanceTexels);
      if (fit.needsSearch(session)) {
        this.#records = yield early || this.#readRecords(isAsync);
        fit.searchTargets(session, this.#store, this.#index, this.#records);
      }
      fit.endTargets(session);
      this.#report.update();
    }

    #readGlance(isAsync) {
      const read = isAsync ? this.readTextureAsync : this.readTexture;
      return read.call(this, this.#glanceName, this.#glanceTexels);
    }

    #readRecords(isAsync) {
      return isAsync ? this.readAsync(this.#records) : this.read();
    }
  };
}
