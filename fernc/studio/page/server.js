// Talks to the studio, and tells listeners of each new state of the folder.

const BUSY_POLL_MS = 150;
const IDLE_POLL_MS = 1000;

const AWAY = "The studio is not answering.";
const INSUFFICIENT_STORAGE = 507;

/** The server is away, or its disk refused: the same request may succeed later. */
export class Postponed extends Error {}

export class Server extends EventTarget {
  state = null;
  /** Why changes cannot be saved just now, or "". */
  trouble = "";
  #changes = 0;
  #wake = () => {};

  /** Resolves to the state that the change led to. `onDone` is called before listeners hear of it. */
  async change(method, path, body, onDone) {
    const state = await this.#request(method, path, body);
    this.#changes++;
    onDone?.();
    this.#publish(state);
    this.#wake();
    return state;
  }

  /** Also brings in what other tabs and other programs do to the folder. */
  async watch(onError) {
    let lastError = "";
    for (;;) {
      const changes = this.#changes;
      try {
        const state = await this.#request("GET", "state");
        // An answer that a change has overtaken is stale.
        if (changes === this.#changes) this.#publish(state);
        lastError = "";
      } catch (error) {
        if (!(error instanceof Postponed) && error.message !== lastError) onError(error);
        lastError = error.message;
      }
      await new Promise((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, this.#isBusy() ? BUSY_POLL_MS : IDLE_POLL_MS);
      });
    }
  }

  #isBusy() {
    const trainers = this.state ? [this.state.texture, this.state.target] : [];
    return trainers.some(({ status }) => ["training", "refining"].includes(status.phase));
  }

  async #request(method, path, body) {
    let response, answer;
    try {
      response = await fetch(`api/${path}`, { method, body });
      answer = await response.text();
    } catch {
      this.#setTrouble(AWAY);
      throw new Postponed(this.trouble);
    }
    if (response.ok) {
      if (method !== "GET" || this.trouble === AWAY) this.#setTrouble("");
      return JSON.parse(answer);
    }
    const isOurs = response.headers.get("Content-Type") === "application/json";
    const message = isOurs ? JSON.parse(answer).error : response.statusText;
    if (response.status !== INSUFFICIENT_STORAGE) throw new Error(message);
    this.#setTrouble(`${message}.`);
    throw new Postponed(message);
  }

  #setTrouble(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#publish(this.state);
  }

  #publish(state) {
    this.state = state;
    if (state) this.dispatchEvent(new Event("state"));
  }
}

export function pictureAddress(kind, values) {
  return `pictures/${kind}?${new URLSearchParams(values)}`;
}

export async function loadPicture(kind, values) {
  const response = await fetch(pictureAddress(kind, values));
  if (!response.ok) throw new Error((await response.json()).error);
  return createImageBitmap(await response.blob());
}
