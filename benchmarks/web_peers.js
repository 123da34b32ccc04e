// MediaPipe and MindAR as contestants for frames.js.
/* global SelfieSegmentation */
import { download, loadScript } from "./frames.js";

/** Its faster model, for landscape video. A frame ends with a whole mask in main memory. */
export async function mediapipe(useCpuInference, width, height) {
  await loadScript("mediapipe/selfie_segmentation.js");
  const segmenter = new SelfieSegmentation({ locateFile: (file) => `mediapipe/${file}` });
  segmenter.setOptions({ modelSelection: 1, useCpuInference });
  const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  canvas.globalCompositeOperation = "copy";
  let mask;
  segmenter.onResults(({ segmentationMask }) => {
    canvas.drawImage(segmentationMask, 0, 0);
    mask = canvas.getImageData(0, 0, width, height);
  });
  const frame = async (picture) => {
    mask = null;
    await segmenter.send({ image: picture });
    return mask;
  };
  return { frame, close: () => segmenter.close() };
}

export async function compileForMindar(picture, target) {
  const { Compiler } = await import("./mindar/mindar-image.prod.js");
  const compiler = new Compiler();
  const image = await createImageBitmap(new Blob([await download(picture)]));
  await compiler.compileImageTargets([image], () => {});
  await fetch(target, { method: "PUT", body: new Blob([compiler.exportData()]) });
}

/** The steps of its own loop, without the wait for the display or its filter. */
export async function mindar(target, inputWidth, inputHeight) {
  const { Controller } = await import("./mindar/mindar-image.prod.js");
  const controller = new Controller({ inputWidth, inputHeight });
  controller.addImageTargetsFromBuffer(await download(target));
  let pose = null;
  const frame = async (picture) => {
    const input = controller.inputLoader.loadInput(picture);
    if (pose) pose = await controller._trackAndUpdate(input, pose, 0);
    // It searches one of nine crops at a time.
    for (let crop = 0; crop < 9 && !pose; crop++) {
      pose = (await controller._detectAndMatch(input, [0])).modelViewTransform;
    }
    input.dispose();
    return pose;
  };
  return { frame, close: () => controller.dispose() };
}
