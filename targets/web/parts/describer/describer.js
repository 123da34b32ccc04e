// A player that describes an app's keypoints, a table of them at a time. describer.d.ts documents it.
import * as lists from "./keypoints.js";
import { FerncError, Player, badInput } from "./player.js";

// With this, `encodeKeypoints` lets each keypoint's size choose its scale.
const SCALE_BY_SIZE = 0;

export class Describer extends Player {
  #table = new Uint8Array(lists.TABLE_SIZE);
  #rows = null;

  /** The pack does not say what a row is, so the model's class does. */
  constructor(pack, options) {
    const { NAME, LENGTH } = new.target;
    if (pack.name !== NAME || resultBytes(pack) !== lists.BATCH_SLOTS * LENGTH) {
      throw new FerncError("pack", `the pack is of another model, ${pack.name}`);
    }
    super(pack, options);
    this.deferFrame();
  }

  describe(keypoints, count = keypoints?.length / lists.KEYPOINT_FIELDS, scale = undefined) {
    checkKeypoints(keypoints, count);
    if (scale !== undefined && !(Number.isFinite(scale) && scale > 0)) {
      throw badInput(`a scale of ${scale}`, "a number above 0");
    }
    this.checkFrame();
    const { LENGTH, IS_BINARY } = this.constructor;
    if (!this.#rows || this.#rows.length < LENGTH * count) {
      this.#rows = new (IS_BINARY ? Uint8Array : Float32Array)(LENGTH * count);
    }
    const store = IS_BINARY ? copyBytes : lists.decodeFloats;
    for (let first = 0; first < count; first += lists.BATCH_SLOTS) {
      const batch = Math.min(count - first, lists.BATCH_SLOTS);
      lists.encodeKeypoints(keypoints, first, batch, scale ?? SCALE_BY_SIZE, this.#table);
      this.writeTable("keypoints", this.#table);
      this.runRoutine("frame");
      store(this.read(), LENGTH * batch, this.#rows, LENGTH * first);
    }
    return this.#rows.subarray(0, LENGTH * count);
  }
}

/** A list's stride spans any frame, so each side is one cell more than its padding. */
function resultBytes(pack) {
  const result = pack.textures.find(({ name }) => name === "result");
  return result ? 4 * (1 + result.pad[0]) * (1 + result.pad[1]) : 0;
}

function checkKeypoints(keypoints, count) {
  const type = keypoints?.[Symbol.toStringTag]; // instanceof fails across frames
  if (type !== "Float32Array") {
    throw badInput(`keypoints of type ${type ?? typeof keypoints}`, "a Float32Array");
  }
  if (!(Number.isInteger(count) && count >= 0)) {
    throw badInput(`${count} keypoints`, "a whole number of them, each x, y, size and angle");
  }
  const needed = lists.KEYPOINT_FIELDS * count;
  if (keypoints.length < needed) {
    throw badInput(`${keypoints.length} values`, `${needed} for ${count} keypoints`);
  }
  const row = lists.firstUnusable(keypoints, count);
  if (row >= 0) throw badInput(`a NaN or an infinity in keypoint ${row}`, "finite numbers");
}

function copyBytes(bytes, count, into, first) {
  for (let at = 0; at < count; at++) into[first + at] = bytes[at];
}
