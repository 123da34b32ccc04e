// The list of classes: choosing the brush's, renaming, adding and removing.
import { all, complain, fromTemplate, one } from "./dom.js";

const LEAST_CLASSES = 2;

export class ClassList {
  chosen = 0;
  #list = one("#classes");
  #server;
  #onChoose;

  constructor(server, onChoose) {
    this.#server = server;
    this.#onChoose = onChoose;
    one("#add-class").onclick = () => this.#add().catch(complain);
  }

  choose(index) {
    const { classes } = this.#server.state;
    if (index >= classes.length) return;
    this.chosen = index;
    this.render(classes);
    this.#onChoose();
  }

  render(classes) {
    this.chosen = Math.min(this.chosen, classes.length - 1);
    for (const row of [...this.#list.children].slice(classes.length)) row.remove();
    classes.forEach(({ name, colour }, index) => {
      const row = this.#list.children[index] ?? this.#list.appendChild(this.#createRow(index));
      const [swatch, input, remove] = all("button, input", row);
      swatch.style.background = colour;
      swatch.ariaPressed = index === this.chosen;
      swatch.ariaLabel = `Paint ${name}`;
      // What is being typed, or is on its way to the server, stays.
      if (input.dataset.saved !== name) input.value = input.dataset.saved = name;
      remove.hidden = index < Math.max(LEAST_CLASSES, classes.length - 1);
    });
  }

  #createRow(index) {
    const row = fromTemplate("class-row");
    const [swatch, input, remove] = all("button, input", row);
    swatch.textContent = index + 1;
    input.ariaLabel = `Name of class ${index + 1}`;
    swatch.onclick = input.onfocus = () => this.choose(index);
    input.addEventListener("keydown", ({ key }) => key === "Enter" && input.blur());
    input.onchange = () =>
      this.#name(index, input.value).catch((error) => {
        input.value = input.dataset.saved;
        complain(error);
      });
    remove.onclick = () => {
      if (!confirm(`Remove “${input.value}”, and erase its strokes from every photo?`)) return;
      this.#server.change("DELETE", `classes/${index}`).catch(complain);
    };
    return row;
  }

  #name(index, name) {
    return this.#server.change("PUT", `classes/${index}`, JSON.stringify({ name }));
  }

  async #add() {
    const body = JSON.stringify({ name: `class ${this.#server.state.classes.length + 1}` });
    const { classes } = await this.#server.change("POST", "classes", body);
    const input = one("input", this.#list.children[classes.length - 1]);
    input.focus();
    input.select();
  }
}
