import { Player } from "./player.js";

/** A target in the frame as rotated. In both view and frame, (0, 0) is the top left pixel's centre. */
export interface Detection {
  readonly target: string;
  /** The target's place in `classes`. */
  readonly index: number;
  /** The name of the view that fits best. */
  readonly view: string;
  readonly inliers: number;
  /** 3x3, row by row, from the view's pixels to the frame's. */
  readonly homography: Float64Array;
  /** The frame's x and y of the view's four corners, clockwise from its top left. */
  readonly corners: Float64Array;
  /** Four numbers an inlier: x and y on the view, then in the frame. */
  readonly matches: Float64Array;
  /**
   * [R | t], 3x4, row by row, or null until `setIntrinsics`. It takes the view's (x, y, 0, 1) to a
   * camera that looks along z with x right and y down. Lengths are in the view's pixels.
   */
  readonly pose: Float64Array | null;
}

/**
 * Plays a keypoint model, whose `classes` are its targets. The result is a list of matches, not
 * labels; the overlay is the picture alone; and `smoothing` steadies the detections.
 */
export class Detector extends Player {
  /**
   * Waits for the last frame's matches, and returns the targets that are present, in order of index.
   * Later calls reuse the array, the detections and their numbers: copy what you keep.
   */
  detect(): readonly Detection[];

  /**
   * Waits for the last frame's keypoints: x, y, size and angle for each, as a describer takes them.
   * Later calls overwrite the numbers: copy what you keep.
   */
  keypoints(): Float32Array;

  /** The camera's focal lengths and principal point, in pixels of the frame as rotated. */
  setIntrinsics(fx: number, fy: number, cx: number, cy: number): void;
}
