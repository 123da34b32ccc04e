// Pictures that a GPU cannot take as they are go through a 2D canvas.

export function createCanvas() {
  return globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1);
}

export function canvasOf(picture, width, height, canvas = createCanvas()) {
  Object.assign(canvas, { width, height }).getContext("2d").drawImage(picture, 0, 0, width, height);
  return canvas;
}

/** An <img> with an EXIF rotation would be uploaded at its size on the page, so it is copied. */
export function atFileSize(image) {
  let { naturalWidth: width, naturalHeight: height } = image;
  // A srcset divides the natural size by its density.
  if ((image.srcset || image.src !== image.currentSrc) && globalThis.VideoFrame) {
    const frame = new VideoFrame(image, { timestamp: 0 });
    ({ displayWidth: width, displayHeight: height } = frame);
    frame.close();
  }
  return canvasOf(image, width, height);
}
