// A player whose result is a list of matches, from which it finds targets. detector.d.ts documents it.
import * as fit from "./fit.js";
import { DETECTOR_SLOTS, KEYPOINT_FIELDS, decodeKeypoints } from "./keypoints.js";
import { FerncError, Player } from "./player.js";

export class Detector extends Player {
  #views;
  #viewRecords;
  #work = new Float64Array(fit.WORK_SIZE);
  #counts = new Int32Array(fit.COUNTS_SIZE);
  #pairs = new Float64Array(fit.PAIRS_SIZE);
  #found;
  #targets;
  #present = [];
  #intrinsics = null;
  #isFitted = false;
  #keypointRecords = null;
  #keypoints = new Float32Array(KEYPOINT_FIELDS * DETECTOR_SLOTS);

  /** The pack does not list the views, so the model's class does. */
  constructor(pack, options) {
    const { NAME, VIEWS } = new.target;
    if (pack.name !== NAME || VIEWS.some((view) => view.target >= pack.classes.length)) {
      throw new FerncError("pack", `the pack is of another model, ${pack.name}`);
    }
    super(pack, options);
    this.#views = VIEWS;
    this.#viewRecords = Int32Array.from(VIEWS.flatMap((v) => [v.target, v.width, v.height]));
    this.#found = new Float64Array(fit.FOUND_FIELDS * this.classes.length);
    this.#targets = this.classes.map(createTarget);
  }

  setIntrinsics(fx, fy, cx, cy) {
    if (!([fx, fy, cx, cy].every(Number.isFinite) && fx > 0 && fy > 0)) {
      const found = `intrinsics of ${fx}, ${fy}, ${cx}, ${cy}`;
      throw new FerncError("input", `found ${found}, expected fx and fy above 0, cx and cy`);
    }
    this.#intrinsics = { fx, fy, cx, cy };
  }

  process(input, rotation, mirror) {
    const { width, height } = this;
    if (!super.process(input, rotation, mirror)) return false;
    // The size was 0 after a self-test or a lost context, so smoothing starts afresh then too.
    if (width !== this.width || height !== this.height) this.#found.fill(0);
    this.#isFitted = false;
    return true;
  }

  detect() {
    const result = this.read();
    // A second fit would smooth the frame with itself.
    if (!this.#isFitted) this.#fit(result);
    let count = 0;
    for (let index = 0; index < this.#targets.length; index++) {
      const isPresent = this.#found[fit.FOUND_FIELDS * index + fit.FOUND_INLIERS] > 0;
      if (isPresent) this.#present[count++] = this.#detection(index);
    }
    this.#present.length = count;
    return this.#present;
  }

  keypoints() {
    this.checkFrame();
    this.runRoutine("keypoints");
    this.#keypointRecords = this.readTexture("keypoints", this.#keypointRecords);
    const count = decodeKeypoints(this.#keypointRecords, this.#keypoints);
    return this.#keypoints.subarray(0, KEYPOINT_FIELDS * count);
  }

  #fit(result) {
    fit.detect(
      result,
      this.#viewRecords,
      this.#views.length,
      this.#targets.length,
      this.smoothing,
      this.#work,
      this.#counts,
      this.#found,
      this.#pairs,
    );
    this.#isFitted = true;
  }

  #detection(index) {
    const { detection, pose } = this.#targets[index];
    const { homography } = detection;
    const record = fit.FOUND_FIELDS * index;
    const view = this.#views[this.#found[record + fit.FOUND_VIEW]];
    const inliers = this.#found[record + fit.FOUND_INLIERS];
    const first = fit.PAIR_FIELDS * this.#found[record + fit.FOUND_FIRST_PAIR];
    detection.view = view.name;
    detection.inliers = inliers;
    detection.matches = this.#pairs.subarray(first, first + fit.PAIR_FIELDS * inliers);
    for (let at = 0; at < 9; at++) homography[at] = this.#found[record + fit.FOUND_HOMOGRAPHY + at];
    fit.projectCorners(homography, view.width, view.height, detection.corners);
    if (this.#intrinsics) {
      const { fx, fy, cx, cy } = this.#intrinsics;
      fit.solvePose(homography, fx, fy, cx, cy, pose);
      detection.pose = pose;
    }
    return detection;
  }
}

function createTarget(target, index) {
  const detection = {
    target,
    index,
    view: "",
    inliers: 0,
    homography: new Float64Array(9),
    corners: new Float64Array(8),
    matches: null,
    pose: null,
  };
  return { detection, pose: new Float64Array(12) };
}
