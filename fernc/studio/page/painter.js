// The step where materials are taught: the chosen photo, the tools, and their keys.
import { ClassList } from "./classes.js";
import { complain, onChoice, one, press, setText } from "./dom.js";
import { ERASED, Easel } from "./easel.js";
import { Gestures } from "./gestures.js";
import { Layer } from "./layer.js";
import { Shelf, leastSure } from "./shelf.js";
import { Strokes } from "./strokes.js";

const ZOOM_STEP = 1.4;

export class Painter {
  #server;
  #strokes;
  #classes;
  #shelf = new Shelf((name) => this.choose(name));
  #easel = new Easel(one("#easel canvas"));
  #gestures = new Gestures(one("#easel canvas"), this.#easel, this);
  #photo = new Layer("photo");
  #mask = new Layer("scribbles");
  #prediction = new Layer("prediction");
  #chosen = null;
  #tool = "brush";
  #isSpaceHeld = false;
  #showsPrediction = true;

  constructor(server) {
    this.#server = server;
    this.#strokes = new Strokes(server, () => this.#onStrokes(), complain);
    this.#classes = new ClassList(server, () => this.#useTool("brush"));
    this.#bindControls();
    this.#useTool("brush");
    this.#onStrokes();
  }

  get label() {
    return this.#tool === "eraser" ? ERASED : this.#classes.chosen;
  }

  get radius() {
    return one("#size").valueAsNumber;
  }

  get isPanning() {
    return this.#tool === "pan" || this.#isSpaceHeld;
  }

  finish(stroke) {
    this.#strokes.add({ ...stroke, photo: this.#chosen });
  }

  abandon() {
    this.#drawScribbles();
  }

  choose(name) {
    if (name === this.#chosen || this.#gestures.stroke) return;
    this.#chosen = name;
    for (const layer of [this.#photo, this.#mask, this.#prediction]) layer.clear();
    this.#easel.setPhoto(null);
    one("#easel").classList.add("loading");
    one("#easel p").hidden = true;
    this.render();
    this.#shelf.reveal(name);
  }

  render() {
    const { state } = this.#server;
    const photo = state.photos.find(({ name }) => name === this.#chosen);
    this.#easel.colours = state.classes.map(({ colour }) => colour);
    this.#classes.render(state.classes);
    this.#shelf.render(state, this.#chosen);
    one("#doubt").hidden = !leastSure(state);
    if (photo) this.#load(photo, state.texture.model);
    else if (state.photos.length) this.choose(state.photos[0].name);
  }

  #load({ name, version, mask, doubt }, model) {
    const settle = this.#strokes.settling();
    const loaded = (changed) => changed && this.#drawLayers();
    this.#photo.show({ name, version }).then(loaded, (error) => {
      setText(one("#easel p"), error.message);
      one("#easel p").hidden = false;
    });
    this.#mask
      .show(mask ? { name, version: mask } : null)
      .then((changed) => {
        if (changed) settle();
        loaded(changed);
      }, complain);
    // The model may be replaced before it answers, and the next state then asks again.
    this.#prediction.show(model && { name, version, model: model.id }).then(loaded, () => {});
    this.#easel.doubt = this.#showsPrediction ? doubt : null;
    this.#easel.redraw();
  }

  #drawLayers() {
    one("#easel").classList.toggle("loading", !this.#photo.picture);
    if (this.#easel.photo !== this.#photo.picture) this.#easel.setPhoto(this.#photo.picture);
    this.#easel.prediction = this.#showsPrediction ? this.#prediction.picture : null;
    this.#drawScribbles();
  }

  #drawScribbles() {
    const strokes = [...this.#strokes.unsettled(this.#chosen), this.#gestures.stroke];
    this.#easel.setScribbles(this.#mask.picture, strokes.filter(Boolean));
  }

  #onStrokes() {
    one("#undo").disabled = !this.#strokes.canUndo;
    one("#redo").disabled = !this.#strokes.canRedo;
    this.#drawScribbles();
  }

  #useTool(tool, isSpaceHeld = false) {
    this.#tool = tool;
    this.#isSpaceHeld = isSpaceHeld;
    press("tool", tool);
    one("#easel").classList.toggle("panning", this.isPanning);
  }

  #togglePrediction() {
    one("#predict").ariaPressed = this.#showsPrediction = !this.#showsPrediction;
    this.#drawLayers();
    this.render();
  }

  /** An undo in another photo goes there, so that it is seen. */
  #goTo(stroke) {
    if (stroke) this.choose(stroke.photo);
  }

  #goToDoubt() {
    const photo = leastSure(this.#server.state);
    if (!photo) return;
    if (!this.#showsPrediction) this.#togglePrediction();
    this.choose(photo.name);
    this.#easel.fit();
  }

  #step(steps) {
    const { photos } = this.#server.state;
    const index = photos.findIndex(({ name }) => name === this.#chosen) + steps;
    this.choose(photos.at(index % photos.length).name);
  }

  #bindControls() {
    onChoice("tool", (tool) => this.#useTool(tool));
    const buttons = {
      undo: () => this.#goTo(this.#strokes.undo()),
      redo: () => this.#goTo(this.#strokes.redo()),
      "zoom-in": () => this.#easel.zoomBy(ZOOM_STEP),
      "zoom-out": () => this.#easel.zoomBy(1 / ZOOM_STEP),
      fit: () => this.#easel.fit(),
      predict: () => this.#togglePrediction(),
      doubt: () => this.#goToDoubt(),
    };
    for (const [id, action] of Object.entries(buttons)) one(`#${id}`).onclick = action;

    const keys = {
      b: () => this.#useTool("brush"),
      e: () => this.#useTool("eraser"),
      h: () => this.#useTool("pan"),
      " ": () => this.#useTool(this.#tool, true),
      "[": () => one("#size").stepDown(2),
      "]": () => one("#size").stepUp(2),
      "+": buttons["zoom-in"],
      "=": buttons["zoom-in"],
      "-": buttons["zoom-out"],
      0: buttons.fit,
      p: buttons.predict,
      u: buttons.doubt,
      arrowleft: () => this.#step(-1),
      arrowright: () => this.#step(1),
    };
    for (let digit = 1; digit <= 9; digit++) keys[digit] = () => this.#classes.choose(digit - 1);
    addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      const withControl = { z: event.shiftKey ? buttons.redo : buttons.undo, y: buttons.redo };
      // AltGr, which some layouts need for brackets, also reports Ctrl.
      const action = ((event.ctrlKey && !event.altKey) || event.metaKey ? withControl : keys)[key];
      if (!action || one("#paint").hidden || isForControl(event)) return;
      event.preventDefault();
      action();
    });
    addEventListener("keyup", ({ key }) => key === " " && this.#useTool(this.#tool));
    addEventListener("blur", () => this.#useTool(this.#tool));
  }
}

function isForControl({ target, key }) {
  if (target.matches("input[type=range]")) return key.startsWith("Arrow");
  if (key === " " && target.matches("button")) return !one("#easel canvas").matches(":hover");
  return target.matches("input, dialog, dialog *");
}
