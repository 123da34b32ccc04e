// The scene of a model that labels pixels: the tinted camera, and each class's share of it.

export class Classes {
  #model;

  constructor(model) {
    this.#model = model;
  }

  draw(video, mirror) {
    return this.#model.process(video, 0, mirror) && this.#model.drawOverlay();
  }

  /** Reading waits for the GPU, so only the frames that are reported pay for it. */
  figures() {
    const labels = this.#model.readLabels();
    const counts = new Uint32Array(this.#model.classes.length);
    for (const label of labels) counts[label]++;
    return Array.from(counts, (count) => `${Math.round((100 * count) / labels.length)}%`);
  }
}
