// A player whose result is a list of matches, from which it finds targets. detector.d.ts documents it.
import * as fit from "./fit.js";
import { FerncError, Player, badInput } from "./player.js";

export class Detector extends Player {
  #session;
  #detections;
  #present = [];
  #firstFrame = 1;
  #lastFrame = 0;
  #keypointRecords = null;
  #keypoints = new Float32Array(fit.KEYPOINTS_SIZE);

  constructor(pack, options) {
    const session = new fit.Session();
    const add = (view) => fit.addView(session.finder, view.target, view.width, view.height);
    if (pack.name !== new.target.NAME || !pack.views.length || !pack.views.every(add)) {
      throw new FerncError("pack", `the pack is of another model, ${pack.name}`);
    }
    super(pack, options);
    this.#session = session;
    this.#detections = this.classes.map(createDetection);
  }

  setIntrinsics(fx, fy, cx, cy) {
    if (!fit.setCamera(this.#session.camera, fx, fy, cx, cy)) {
      throw badInput(`intrinsics of ${fx}, ${fy}, ${cx}, ${cy}`, "fx and fy above 0, cx and cy");
    }
  }

  process(input, rotation, mirror) {
    const { width, height } = this;
    if (!super.process(input, rotation, mirror)) return false;
    this.#lastFrame++;
    // The size was 0 after a self-test or a lost context, so smoothing starts afresh then too.
    if (width !== this.width || height !== this.height) this.#firstFrame = this.#lastFrame;
    return true;
  }

  detect() {
    const session = this.#session;
    const result = this.read();
    const count = fit.detect(session, result, this.#lastFrame, this.#firstFrame, this.smoothing);
    for (let at = 0; at < count; at++) this.#present[at] = this.#filled(session.present[at]);
    this.#present.length = count;
    return this.#present;
  }

  keypoints() {
    this.#keypointRecords = this.readOutput("keypoints", this.#keypointRecords);
    const count = fit.decodeKeypoints(this.#keypointRecords, this.#keypoints);
    return this.#keypoints.subarray(0, fit.KEYPOINT_FIELDS * count);
  }

  #filled(index) {
    const { finder, placements } = this.#session;
    const sighting = finder.sightings[index];
    const placement = placements[index];
    const detection = this.#detections[index];
    detection.view = this.views[sighting.viewNumber].name;
    detection.inliers = sighting.inliers;
    detection.homography = placement.homography;
    detection.corners = placement.corners;
    detection.matches = finder.pairs.numbers.subarray(sighting.pairsStart, sighting.pairsEnd);
    detection.pose = placement.hasPose ? placement.pose : null;
    return detection;
  }
}

function createDetection(target, index) {
  const numbers = { homography: null, corners: null, matches: null, pose: null };
  return { target, index, view: "", inliers: 0, ...numbers };
}
