// The values of a pack's parameters, and whether a frame continues the one before it.
import { badInput } from "./error.js";

export class Parameters {
  /** In the pack's order. Each is 0 until it is set. */
  values;

  #declared;
  #indices;
  #lastWidth = 0;
  #lastHeight = 0;

  constructor(declared) {
    this.values = new Int32Array(declared.length);
    this.#declared = declared;
    this.#indices = new Map(declared.map(({ name }, index) => [name, index]));
  }

  has(name) {
    return this.#indices.has(name);
  }

  /** A value that goes to or from 0 switches draws on or off, so the next frame starts afresh. */
  set(name, value) {
    if (!this.has(name)) throw badInput(`the parameter ${name}`, "one that the pack has");
    const index = this.#indices.get(name);
    const { most } = this.#declared[index];
    if (!(value >= 0 && value <= most)) throw badInput(`${value} for ${name}`, `0 to ${most}`);
    if ((value === 0) !== (this.values[index] === 0)) this.restart();
    this.values[index] = value;
  }

  restart() {
    this.#lastWidth = this.#lastHeight = 0;
  }

  /** Tells the shaders whether the persistent textures hold the last frame's work. */
  beginFrame(width, height) {
    const continues = width === this.#lastWidth && height === this.#lastHeight;
    if (this.has("continues")) this.values[this.#indices.get("continues")] = continues ? 1 : 0;
    this.#lastWidth = width;
    this.#lastHeight = height;
  }

  /** Whether a draw is made, for the values as they are. */
  allow({ conditions }) {
    for (const { parameter, least, most } of conditions) {
      if (this.values[parameter] < least || this.values[parameter] > most) return false;
    }
    return true;
  }

  /** The frames of `play` start afresh with these values. The earlier values then come back. */
  inSequence(values, play) {
    const earlier = this.values.slice();
    this.values.set(values);
    this.restart();
    try {
      return play();
    } finally {
      this.values.set(earlier);
      this.restart();
    }
  }
}
