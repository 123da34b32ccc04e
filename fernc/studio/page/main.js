// Joins the page's parts, and shows the one that the step and the folder call for.
import { all, complain, onChoice, one, press, setText } from "./dom.js";
import { Download, renderLive } from "./export.js";
import { takePictures } from "./intake.js";
import { Painter } from "./painter.js";
import { renderStatus, renderTarget } from "./progress.js";
import { Server } from "./server.js";

const server = new Server();
const download = new Download();
let mode = location.hash === "#target" ? "target" : "texture";
let step = "teach";
let painter = null;

function render() {
  const { state } = server;
  if (!state) return;
  const trainer = state[mode];
  if (!trainer.model) step = "teach";
  const isEmpty = mode === "texture" ? !state.photos.length : !trainer.picture;
  const teaching = isEmpty ? "welcome" : mode === "texture" ? "paint" : "target";
  const shown = step === "teach" ? teaching : step;
  for (const section of all("main > section")) section.hidden = section.id !== shown;
  for (const button of all("[data-next], [data-step]:not([data-step=teach])")) {
    button.disabled = !trainer.model;
  }
  document.body.dataset.mode = mode;
  press("mode", mode);
  press("step", step);
  setText(one("#folder"), state.folder);
  one("#offline").hidden = !server.trouble;
  setText(one("#offline span"), server.trouble);

  (painter ??= new Painter(server)).render();
  renderStatus(mode, trainer);
  if (shown === "target") renderTarget(trainer);
  renderLive(shown === "live" ? trainer.model : null);
  if (shown === "export") download.render(trainer);
}

function goTo(newStep) {
  step = newStep;
  render();
}

async function add(files) {
  const [place, wanted] = mode === "target" ? ["targets", files.slice(0, 1)] : ["photos", files];
  const limit = server.state.uploadLimit;
  let count = 0;
  goTo("teach");
  for (const file of wanted) {
    try {
      if (file.size > limit) throw new Error(`${file.name}: is over ${limit / 2 ** 20} MiB, the limit`);
      const path = `${place}?${new URLSearchParams({ name: file.name })}`;
      const { added } = await server.change("POST", path, file);
      if (!count++ && place === "photos") painter.choose(added);
    } catch (error) {
      complain(error);
    }
  }
  return count;
}

onChoice("step", goTo);
onChoice("next", goTo);
onChoice("mode", (chosen) => {
  mode = chosen;
  history.replaceState(null, "", mode === "target" ? "#target" : location.pathname);
  goTo("teach");
});
takePictures(add, () => mode === "target");
server.addEventListener("state", render);
server.watch(complain);
