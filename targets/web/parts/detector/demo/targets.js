// The scene of a detector: a picture pinned onto each target, which CSS puts in perspective.

const PICTURE_WIDTH = 512;

export class Targets {
  #model;
  #layer = document.getElementById("pins");
  #pins;
  #detections = [];

  constructor(model) {
    this.#model = model;
    this.#pins = model.views.map((view) => ({
      view,
      picture: this.#layer.appendChild(createPicture(view, model.classes[view.target])),
    }));
  }

  draw(video, mirror) {
    // A target's mirror image is not the target, so only what is shown is mirrored.
    this.#layer.parentElement.classList.toggle("mirrored", mirror);
    if (!this.#model.process(video) || !this.#model.drawOverlay()) return false;
    this.#detections = this.#model.detect();
    const toPage = containing(this.#model, this.#layer.getBoundingClientRect());
    for (const { view, picture } of this.#pins) {
      const detection = this.#detectionOf(view.target);
      picture.hidden = detection?.view !== view.name;
      if (!picture.hidden) picture.style.transform = `${toPage} ${warping(detection.homography)}`;
    }
    return true;
  }

  figures() {
    return this.#model.classes.map((_, index) => {
      const detection = this.#detectionOf(index);
      return detection ? `${detection.inliers} inliers` : "absent";
    });
  }

  #detectionOf(index) {
    return this.#detections.find((detection) => detection.index === index);
  }
}

/** Where `object-fit: contain` puts a frame in a box. */
function containing(frame, box) {
  const scale = Math.min(box.width / frame.width, box.height / frame.height);
  const left = (box.width - scale * frame.width) / 2;
  const top = (box.height - scale * frame.height) / 2;
  return `translate(${left}px, ${top}px) scale(${scale})`;
}

/** CSS lists a matrix by columns, and measures from a pixel's corner rather than its centre. */
function warping(h) {
  const columns = [h[0], h[3], 0, h[6], h[1], h[4], 0, h[7], 0, 0, 1, 0, h[2], h[5], 0, h[8]];
  return `translate(0.5px, 0.5px) matrix3d(${columns}) translate(-0.5px, -0.5px)`;
}

/** A landscape with the target's name. On the page it is as large as the view. */
function createPicture(view, caption) {
  const width = PICTURE_WIDTH;
  const height = Math.ceil((width * view.height) / view.width);
  const unit = Math.min(width, height) / 100;
  const picture = Object.assign(document.createElement("canvas"), { width, height, hidden: true });
  Object.assign(picture.style, { width: `${view.width}px`, height: `${view.height}px` });

  const pen = picture.getContext("2d");
  const hue = 200 + 137 * view.target;
  const fillEllipse = (colour, x, y, across, down) => {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.ellipse(x * width, y * height, across, down, 0, 0, 2 * Math.PI);
    pen.fill();
  };
  const sky = pen.createLinearGradient(0, 0, 0, height);
  sky.addColorStop(0, `hsl(${hue} 70% 45%)`);
  sky.addColorStop(0.7, "#ffd9a0");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, height);
  fillEllipse("#fff6d8", 0.7, 0.36, 13 * unit, 13 * unit);
  fillEllipse("#3f8f63", 0.85, 1, 0.6 * width, 0.42 * height);
  fillEllipse("#1f5c42", 0.2, 1.05, 0.75 * width, 0.42 * height);

  pen.fillStyle = pen.strokeStyle = "#fff";
  pen.font = `600 ${12 * unit}px system-ui, sans-serif`;
  pen.fillText(caption, 7 * unit, height - 9 * unit, width - 14 * unit);
  pen.lineWidth = 4 * unit;
  pen.strokeRect(0, 0, width, height);
  return picture;
}
