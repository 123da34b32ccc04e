// What the player throws. player.d.ts lists the codes.

export class FerncError extends Error {
  constructor(code, message, options) {
    super(message, options);
    this.name = "FerncError";
    this.code = code;
  }
}

export function badInput(found, expected) {
  return new FerncError("input", `found ${found}, expected ${expected}`);
}
