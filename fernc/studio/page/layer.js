// One of the easel's pictures, which follows the folder and the model as they change.
import { Postponed, loadPicture } from "./server.js";

/** Loads one picture at a time, and drops any that a newer request has replaced. */
export class Layer {
  picture = null;
  #kind;
  #key = null;

  constructor(kind) {
    this.#kind = kind;
  }

  /** `values` name the picture, or are null for none. Resolves to whether `picture` changed. */
  async show(values) {
    const key = JSON.stringify(values);
    if (key === this.#key) return false;
    this.#key = key;
    try {
      const picture = values && (await loadPicture(this.#kind, values));
      if (key !== this.#key) return false;
      this.picture = picture;
      return true;
    } catch (error) {
      if (key !== this.#key) return false;
      if (!(error instanceof Postponed)) throw error;
      this.#key = null;
      return false;
    }
  }

  clear() {
    this.picture = this.#key = null;
  }
}
