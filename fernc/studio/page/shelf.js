// The photos' thumbnails, each under its prediction. Only those in view are loaded.
import { all, fromTemplate, one, setSource } from "./dom.js";
import { pictureAddress } from "./server.js";

export function leastSure({ photos }) {
  const doubted = photos.filter(({ doubt }) => doubt);
  return doubted.reduce((worst, photo) => (photo.doubt[2] > worst.doubt[2] ? photo : worst), doubted[0]);
}

export class Shelf {
  #list = one("#photos");
  #tiles = new Map();
  #inView = new Set();
  #onChoose;
  #last = null;
  #watcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      this.#inView[isIntersecting ? "add" : "delete"](target);
    }
    this.render(...this.#last);
  });

  constructor(onChoose) {
    this.#onChoose = onChoose;
  }

  render(state, chosen) {
    this.#last = [state, chosen];
    const tiles = state.photos.map(({ name }) => this.#tiles.get(name) ?? this.#createTile(name));
    const shown = [...this.#list.children];
    if (tiles.length !== shown.length || tiles.some((tile, index) => tile !== shown[index])) {
      this.#list.replaceChildren(...tiles);
    }
    const [doubted, { model }] = [leastSure(state), state.texture];
    state.photos.forEach((photo, index) => {
      const { name, version, mask } = photo;
      const tile = tiles[index];
      tile.classList.toggle("painted", Boolean(mask));
      one("button", tile).ariaPressed = name === chosen;
      one("em", tile).hidden = photo !== doubted;
      if (!this.#inView.has(tile)) return;
      const [thumbnail, tint] = all("img", tile);
      setSource(thumbnail, pictureAddress("thumbnail", { name, version }));
      if (model) setSource(tint, pictureAddress("prediction", { name, version, model: model.id }));
      else tint.hidden = true;
    });
  }

  reveal(name) {
    this.#tiles.get(name)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #createTile(name) {
    const tile = fromTemplate("photo-tile");
    const [thumbnail, tint] = all("img", tile);
    one("bdi", tile).textContent = tile.title = name;
    one("button", tile).onclick = () => this.#onChoose(name);
    thumbnail.onerror = () => tile.classList.add("damaged");
    thumbnail.onload = () => tile.classList.remove("damaged");
    tint.onload = tint.onerror = ({ type }) => (tint.hidden = type === "error");
    this.#tiles.set(name, tile);
    this.#watcher.observe(tile);
    return tile;
  }
}
