// The last two steps: the bundle's own camera page, and the download.
import { complain, onChoice, one, percent, press, setText } from "./dom.js";

const PLATFORMS = { web: "the web", android: "Android", ios: "iOS" };

/** Removing the frame closes its camera. */
export function renderLive(model) {
  const stage = one("#live");
  if (stage.dataset.model === (model?.id ?? "")) return;
  stage.dataset.model = model?.id ?? "";
  stage.replaceChildren();
  if (!model) return;
  const frame = { src: `live/${model.id}/index.html`, title: "The model on the camera", allow: "camera" };
  stage.append(Object.assign(document.createElement("iframe"), frame));
}

export class Download {
  #platform = "web";
  #trainer = null;

  constructor() {
    onChoice("platform", (platform) => {
      this.#platform = platform;
      this.render(this.#trainer);
    });
    one("#copy").onclick = () => navigator.clipboard.writeText(one("#usage").textContent).catch(complain);
    one("#download").onclick = () => {
      const href = `download/${this.#trainer.model.id}/${this.#platform}`;
      Object.assign(document.createElement("a"), { href, download: "" }).click();
    };
  }

  /** Only the full model can be downloaded, as only that is what the command line makes. */
  render(trainer) {
    const { status, model } = (this.#trainer = trainer);
    const labels = {
      ready: `Download for ${PLATFORMS[this.#platform]}`,
      waiting: status.message,
      failed: "Training failed: see the first step",
    };
    press("platform", this.#platform);
    one("#download").disabled = status.phase !== "ready";
    setText(one("#download span"), labels[status.phase] ?? `Training… ${percent(status.progress)}`);
    setText(one("#usage"), model.usage[this.#platform]);
    setText(one("#commands"), model.commands[this.#platform]);
  }
}
