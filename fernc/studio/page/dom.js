// The little that the page's modules share. Users' text only ever goes in as text.

const MESSAGE_MS = 9000;

export const one = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const percent = (share) => `${Math.round(100 * share)}%`;

export function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}

/** Setting the same text again would undo a selection, and be read aloud again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function setSource(element, address) {
  if (element.getAttribute("src") !== address) element.src = address;
}

/** Presses the button whose `data-KEY` is `value`, and releases the others. */
export function press(key, value) {
  for (const button of all(`button[data-${key}]`)) button.ariaPressed = button.dataset[key] === value;
}

export function onChoice(key, choose) {
  for (const button of all(`button[data-${key}]`)) button.onclick = () => choose(button.dataset[key]);
}

export function complain(error) {
  const message = Object.assign(document.createElement("p"), { textContent: error.message });
  message.onclick = () => message.remove();
  one("#messages").append(message);
  setTimeout(() => message.remove(), MESSAGE_MS);
}
