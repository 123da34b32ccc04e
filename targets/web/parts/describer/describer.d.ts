import { Player } from "./player.js";

/**
 * Plays a descriptor model, which has no classes. `process` only takes the picture in; the overlay
 * is the picture alone; the result is `describe`'s working space; and `smoothing` does nothing.
 */
export class Describer<Rows extends Uint8Array | Float32Array> extends Player {
  /**
   * Waits for a row for each keypoint in the last frame, one after another: bytes for Hamming
   * distance, or floats for L2. Later calls overwrite the numbers: copy what you keep.
   *
   * @param keypoints x, y and size in the pixels of the frame as rotated, then the angle in degrees,
   *   or -1 for none. A box that would leave the frame is moved to lie within it.
   * @param count How many to describe, from the first. The default is all.
   * @param scale Multiplies the sizes. 1 suits ORB; 9 suits SIFT, AKAZE and FAST. By default, it is
   *   9 for a size under 20, and 1 for any other.
   */
  describe(keypoints: Float32Array, count?: number, scale?: number): Rows;
}
