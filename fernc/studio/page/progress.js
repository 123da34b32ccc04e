// Puts a trainer's status into words, wherever the page shows it.
import { all, one, percent, setText } from "./dom.js";

export function showStatus(box, [tone, heading, detail]) {
  box.dataset.tone = tone;
  setText(one("strong", box), heading);
  for (const paragraph of all("p", box)) setText(paragraph, detail);
}

export function renderStatus({ status, model }, mode) {
  for (const box of all("[data-status]")) {
    showStatus(box, words(status, model, mode));
    const bar = one("progress", box);
    bar.hidden = !["training", "refining"].includes(status.phase);
    bar.value = status.progress;
  }
}

function words({ phase, message }, model, mode) {
  if (phase === "failed") return ["poor", "Cannot train", message];
  if (phase === "waiting") return ["", mode === "target" ? "No targets yet" : "Paint two classes", message];
  if (model?.isQuick) return ["fair", "Quick model", "This is a rough preview. The full model trains whenever you pause."];
  if (phase !== "ready" || !model) return ["", "Training…", model ? "Until it is done, you can try the last model." : ""];
  if (mode === "target") {
    const { length } = model.classes;
    return ["good", "Ready", `The model finds ${length === 1 ? "one target" : `${length} targets`}.`];
  }
  if (!model.estimate) return ["good", "Ready", "Check the prediction on each photo, and paint where it is wrong."];
  const { accuracy, meanIou } = model.estimate;
  const estimate = `It should label about ${percent(accuracy)} of a similar photo correctly (mean IoU ${percent(meanIou)}).`;
  return ["good", "Ready", `${estimate} Other scenes will score lower.`];
}
