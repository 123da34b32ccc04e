// The page's half of in_browser.py. A contestant opens, and gives `{ frame, close }`.

export async function download(name) {
  return (await fetch(name)).arrayBuffer();
}

export function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.body.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

/** Gives the milliseconds that opening took, and those of each frame. */
export async function play([file, name, options], [width, height], least, durationMs) {
  const open = (await import(`./${file}`))[name];
  const frames = videoFrames(await download("clip"), width, height);
  const opening = performance.now();
  const contestant = await open(options, width, height);
  const openingMs = performance.now() - opening;
  const times = [];
  let deadline = 0;
  while (times.length < least || performance.now() < deadline) {
    const start = performance.now();
    if (!(await contestant.frame(frames[times.length % frames.length]))) {
      throw new Error(`${name} gave no result in frame ${times.length}`);
    }
    times.push(performance.now() - start);
    deadline ||= performance.now() + durationMs;
  }
  await contestant.close();
  for (const frame of frames) frame.close();
  return [openingMs, times];
}

function videoFrames(bytes, codedWidth, codedHeight) {
  const length = 4 * codedWidth * codedHeight;
  return Array.from({ length: bytes.byteLength / length }, (_, timestamp) => {
    const pixels = new Uint8Array(bytes, timestamp * length, length);
    const frame = new VideoFrame(pixels, { format: "RGBX", codedWidth, codedHeight, timestamp });
    // The peers look for the size under these names.
    return Object.assign(frame, { width: codedWidth, height: codedHeight });
  });
}

export async function fernc({ index, feature }) {
  const model = await Object.values(await import(index)).find((each) => each.NAME).open();
  const keypoints = feature === "descriptors" && new Float32Array(await download("keypoints"));
  if (feature === "matte") model.matteClass = 1;
  if (feature === "smoothing") model.smoothing = 0.5;
  if (model.views.length) model.tracking = feature === "tracking";
  const detected = async () => (await model.detect()).length;
  const result = {
    labels: () => model.readLabels(),
    matte: () => model.readMatte(),
    smoothing: () => model.readLabels(),
    overlay: () => model.drawOverlay() && drawn(model),
    search: detected,
    tracking: detected,
    descriptors: () => model.describe(keypoints),
  }[feature];
  return { frame: (frame) => model.process(frame) && result(), close: () => model.release() };
}

/** Waits for the canvas. In Chromium, gl.finish() does not. */
async function drawn({ gl, device }) {
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  await device?.queue.onSubmittedWorkDone();
  return true;
}
