// Puts a trainer's status, and the verdict on a target, into words.
import { one, percent, setSource, setText } from "./dom.js";
import { pictureAddress } from "./server.js";

export function renderStatus(mode, { status, model }) {
  const card = one(`[data-status=${mode}]`);
  const [tone, heading, detail] = words(status, model);
  card.dataset.tone = tone;
  setText(one("strong", card), heading);
  setText(one("p", card), detail);
  const bar = one("progress", card);
  bar.hidden = !["training", "refining"].includes(status.phase);
  bar.value = status.progress;
}

export function renderTarget({ picture, model }) {
  if (!picture) return;
  const shown = model ? ["keypoints", { model: model.id }] : ["target", picture];
  setSource(one("#target img"), pictureAddress(...shown));
  one("#verdict").hidden = !model;
  if (!model) return;
  setText(one("#found"), percent(model.verdict.found));
  setText(one("#coverage"), percent(model.verdict.coverage));
  setText(one("#keypoints"), String(model.verdict.keypoints));
}

function words({ phase, message }, model) {
  if (phase === "failed") return ["poor", "Cannot train", message];
  if (phase === "waiting") return ["", "Waiting for strokes", message];
  if (phase === "refining") return ["", "Refining…", "This is a quick model. Keep painting while the full one trains."];
  if (phase === "training" || !model) return ["", "Training…", ""];
  if (model.verdict) {
    const { grade, advice } = model.verdict;
    return [grade, `A ${grade} target`, advice && `${advice[0].toUpperCase()}${advice.slice(1)}.`];
  }
  return ["good", "Ready", "Paint where it is wrong, and it learns again."];
}
