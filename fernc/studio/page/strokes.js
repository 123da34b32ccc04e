// Finished strokes, from the pen's lifting until the server has saved them; and undo and redo.
// The browser's storage holds each until then, so neither a reload nor a dead server loses one.
import { Postponed } from "./server.js";

const RETRY_MS = 700;

export class Strokes {
  #server;
  #prefix;
  #onChange;
  #onError;
  #waiting = [];
  #saved = [];
  #done = [];
  #undone = [];
  #sending = null;

  constructor(server, onChange, onError) {
    this.#server = server;
    this.#prefix = `fernc:${server.state.key}:`;
    this.#onChange = onChange;
    this.#onError = onError;
    const kept = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
    this.#waiting = kept.sort().map((key) => ({ stroke: JSON.parse(localStorage.getItem(key)) }));
    this.#send();
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  /** The strokes that the picture of a photo's mask may not show yet. */
  unsettled(photo) {
    const waiting = this.#waiting.filter(({ isUndo }) => !isUndo).map(({ stroke }) => stroke);
    return [...this.#saved, ...waiting].filter((stroke) => stroke.photo === photo);
  }

  /** Call it before asking for a mask's picture, and what it returns once that has come. */
  settling() {
    const shown = new Set(this.#saved);
    return () => (this.#saved = this.#saved.filter((stroke) => !shown.has(stroke)));
  }

  add(stroke) {
    this.#undone = [];
    this.#paint(stroke);
  }

  /** These two return the stroke, if there is one. */
  undo() {
    const stroke = this.#done.pop();
    if (!stroke) return null;
    this.#undone.push(stroke);
    localStorage.removeItem(this.#prefix + stroke.id);
    this.#enqueue({ stroke, isUndo: true });
    return stroke;
  }

  redo() {
    const stroke = this.#undone.pop();
    if (stroke) this.#paint(stroke);
    return stroke;
  }

  #paint(drawn) {
    // Ids sort by time, which is the order to send kept strokes in.
    const stroke = { ...drawn, id: `${Date.now()}-${crypto.randomUUID().slice(0, 8)}` };
    this.#done.push(stroke);
    this.#enqueue({ stroke });
    localStorage.setItem(this.#prefix + stroke.id, JSON.stringify(stroke));
  }

  #enqueue(change) {
    this.#waiting.push(change);
    this.#onChange();
    this.#send();
  }

  async #send() {
    while (!this.#sending && this.#waiting.length) {
      const { stroke, isUndo } = (this.#sending = this.#waiting[0]);
      try {
        const request = isUndo
          ? ["DELETE", `strokes/${stroke.id}`, null]
          : ["POST", "strokes", JSON.stringify(stroke)];
        await this.#server.change(...request, () => {
          this.#saved = isUndo ? this.#saved.filter((each) => each !== stroke) : [...this.#saved, stroke];
          this.#finish(stroke);
        });
      } catch (error) {
        if (error instanceof Postponed) {
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        } else {
          this.#done = this.#done.filter((other) => other !== stroke);
          this.#undone = this.#undone.filter((other) => other !== stroke);
          this.#onError(error);
          this.#finish(stroke);
        }
      }
      this.#sending = null;
    }
  }

  #finish(stroke) {
    this.#waiting.shift();
    localStorage.removeItem(this.#prefix + stroke.id);
    this.#onChange();
  }
}
