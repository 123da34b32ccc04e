// A player that describes an app's keypoints, a table of them at a time. describer.d.ts documents it.
import * as description from "./description.js";
import { FerncError, Player, badInput } from "./player.js";

const { BATCH_SLOTS, KEYPOINT_FIELDS, SCALE_BY_SIZE, TABLE_SIZE } = description;

export class Describer extends Player {
  #table = new Uint8Array(TABLE_SIZE);
  #rows = null;

  constructor(pack, options) {
    // An app reads rows by the class's constants, so they must be true of the pack.
    const { NAME, LENGTH, IS_BINARY } = new.target;
    const { name, descriptor } = pack;
    if (name !== NAME || descriptor?.length !== LENGTH || descriptor.binary !== IS_BINARY) {
      throw new FerncError("pack", `the pack is of another model, ${name}`);
    }
    super(pack, options);
    this.deferFrame();
  }

  describe(keypoints, count = keypoints?.length / KEYPOINT_FIELDS, scale = undefined) {
    checkKeypoints(keypoints, count);
    if (scale !== undefined && !description.isScale(scale)) {
      throw badInput(`a scale of ${scale}`, "a number above 0");
    }
    scale ??= SCALE_BY_SIZE;
    this.checkFrame();
    const { length, binary } = this.descriptor;
    if (!this.#rows || this.#rows.length < length * count) {
      const Rows = binary ? Uint8Array : Float32Array;
      this.#rows = new Rows(length * description.reservedRows(count));
    }
    const store = binary ? copyBytes : description.decodeFloats;
    for (let first = 0; first < count; first += BATCH_SLOTS) {
      const batch = description.encodeBatch(keypoints, first, count, scale, this.#table);
      this.writeTable("keypoints", this.#table);
      this.runRoutine("frame");
      store(this.read(), length * batch, this.#rows, length * first);
    }
    return this.#rows.subarray(0, length * count);
  }
}

function checkKeypoints(keypoints, count) {
  const type = keypoints?.[Symbol.toStringTag]; // instanceof fails across frames
  if (type !== "Float32Array") {
    throw badInput(`keypoints of type ${type ?? typeof keypoints}`, "a Float32Array");
  }
  if (!(Number.isInteger(count) && count >= 0)) {
    throw badInput(`${count} keypoints`, "a whole number of them, each x, y, size and angle");
  }
  const needed = KEYPOINT_FIELDS * count;
  if (keypoints.length < needed) {
    throw badInput(`${keypoints.length} values`, `${needed} for ${count} keypoints`);
  }
  const row = description.firstUnusable(keypoints, count);
  if (row >= 0) throw badInput(`a NaN or an infinity in keypoint ${row}`, "finite numbers");
}

function copyBytes(bytes, count, into, first) {
  for (let at = 0; at < count; at++) into[first + at] = bytes[at];
}
