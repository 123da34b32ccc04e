// Gathers a call's work into one command buffer, and keeps what the device has to say about it.
import { FerncError } from "../player/error.js";

const SCOPES = ["validation", "out-of-memory"];

export class Commands {
  /** How many command buffers have been submitted. */
  count = 0;

  #device;
  #beforeSubmit;
  #encoder = null;
  #pass = null;
  #destination = null;
  /** Resolves to the frame's first error, or to null. */
  #fault = null;

  constructor(device, beforeSubmit) {
    this.#device = device;
    this.#beforeSubmit = beforeSubmit;
  }

  /** Catches the device's errors from here until submit(). */
  begin() {
    if (this.#encoder) return;
    for (const scope of SCOPES) this.#device.pushErrorScope(scope);
    this.#encoder = this.#device.createCommandEncoder({ label: "fernc" });
  }

  /** Draws to one texture share a render pass. Unless it `keeps` its texels, it is not loaded. */
  passTo(texture, view, keeps) {
    if (texture === this.#destination) return this.#pass;
    const colorAttachments = [{ view, loadOp: keeps ? "load" : "clear", storeOp: "store" }];
    this.#pass = this.encoder().beginRenderPass({ colorAttachments });
    this.#destination = texture;
    return this.#pass;
  }

  encoder() {
    this.begin();
    this.#pass?.end();
    this.#pass = this.#destination = null;
    return this.#encoder;
  }

  submit() {
    if (!this.#encoder) return;
    this.#beforeSubmit();
    this.#device.queue.submit([this.encoder().finish()]);
    this.#encoder = null;
    this.count++;
    const errors = Promise.all(SCOPES.map(() => this.#device.popErrorScope()));
    this.note(errors.then(refusal, () => null));
  }

  /** Takes a promise of an error or null. */
  note(fault) {
    this.#fault = Promise.all([this.#fault, fault]).then(([first, next]) => first ?? next);
  }

  forgetFaults() {
    this.#fault = null;
  }

  /** Throws if the device refused the frame, since the textures then hold an earlier frame. */
  async checked(work) {
    const [fault, outcome] = await Promise.allSettled([this.#fault, work]);
    if (fault.value) throw fault.value;
    if (outcome.status === "fulfilled") return;
    throw new FerncError("state", "the device was lost or released", { cause: outcome.reason });
  }
}

function refusal(errors) {
  const error = errors.find(Boolean);
  if (!error) return null;
  const fault = new FerncError("device", `the device refuses the frame\n${error.message}`);
  // The scope has hidden it from the console, and an app that only draws never asks.
  console.error(fault);
  return fault;
}
