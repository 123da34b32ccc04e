// The camera page: the live overlay, and what this device makes of the model.
// A scene (classes.js, targets.js or matches.js) draws each frame, and gives the legend's figures.

const SIZE = { width: 640, height: 480 };
const REPORT_INTERVAL_MS = 500;
const element = (id) => document.getElementById(id);

export async function runDemo(Model, Scene) {
  try {
    const model = await Model.open({ canvas: element("view") });
    checkDevice(model);
    await showCamera(model, new Scene(model));
  } catch (error) {
    showNotice(error.message);
  }
}

function show(id, text) {
  element(id).textContent = text;
}

function showNotice(text) {
  show("notice", text);
  element("notice").hidden = !text;
}

function checkDevice(model) {
  show("renderer", model.renderer);
  const passed = model.selfTest();
  show("self-test", passed ? "passed" : `failed: ${model.selfTestFailure}`);
  element("self-test").className = passed ? "good" : "bad";
  show("timing", `${model.timeFrame(SIZE.width, SIZE.height).toFixed(1)} ms`);
}

async function showCamera(model, scene) {
  if (!navigator.mediaDevices) throw new Error("The camera needs https or localhost.");
  const video = element("camera");
  let facingMode = "environment";

  async function openCamera() {
    showNotice("Waiting for the camera…");
    for (const track of video.srcObject?.getTracks() ?? []) track.stop();
    try {
      const stream = await navigator.mediaDevices.getUserMedia({ video: { ...SIZE, facingMode } });
      element("mirror").checked = stream.getVideoTracks()[0].getSettings().facingMode === "user";
      video.srcObject = stream;
      await video.play();
      showNotice("");
    } catch (error) {
      showNotice(`The camera did not open: ${error.message}`);
    }
  }

  element("switch").addEventListener("click", () => {
    facingMode = facingMode === "user" ? "environment" : "user";
    openCamera();
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) model.pause();
    else model.resume();
  });
  await openCamera();
  await playFrames(model, scene, video);
}

async function playFrames(model, scene, video) {
  let frames = 0;
  let since = performance.now();
  for (;;) {
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    model.smoothing = element("smoothing")?.valueAsNumber ?? 0;
    const start = performance.now();
    if (!scene.draw(video, element("mirror").checked)) continue;
    frames++;
    if (start - since < REPORT_INTERVAL_MS) continue;

    const figures = scene.figures();
    show("frame-time", `${(performance.now() - start).toFixed(1)} ms`);
    show("rate", `${Math.round((1000 * frames) / (start - since))} fps`);
    show("size", `${model.width}×${model.height}`);
    document.querySelectorAll("#legend .share").forEach((share, index) => {
      share.textContent = figures[index];
    });
    frames = 0;
    since = start;
  }
}
