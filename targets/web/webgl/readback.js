// Reads the bound framebuffer as it is now: at once, or while the page runs and the GPU catches up.
import { ALTERED } from "../player/diagnostics.js";
import { FerncError } from "../player/error.js";
import { sleep } from "../player/steps.js";
import { Surface } from "./surface.js";

// WebGL 1 cannot tell when the GPU has finished, so it is given about half a frame.
const HEAD_START_MS = 8;
const PROBE_SIDE = 32;

export class Readback {
  #gl;
  /** The ways of reading that give a known texture's bytes. */
  #exactReads = null;

  constructor(gl) {
    this.#gl = gl;
  }

  /** Protection against fingerprinting can alter either kind of read. This changes bindings. */
  probe() {
    if (this.#exactReads) return;
    const gl = this.#gl;
    const known = Uint8Array.from({ length: 4 * PROBE_SIDE ** 2 }, (_, at) => at % 251);
    const surface = new Surface(gl, { name: "probe", layers: 1 });
    surface.uploadBytes(known, PROBE_SIDE, PROBE_SIDE);
    surface.bindFramebuffer();
    const isExact = (read) => {
      const pixels = new Uint8Array(known.length);
      read(gl, PROBE_SIDE, PROBE_SIDE, pixels);
      return pixels.every((byte, at) => byte === known[at]);
    };
    this.#exactReads = (gl.fenceSync ? [directly, byBuffer] : [directly]).filter(isExact);
    surface.release();
  }

  get isAltered() {
    return this.#exactReads.length === 0;
  }

  now(width, height, pixels) {
    this.#checkExact();
    this.#exactReads[0](this.#gl, width, height, pixels);
  }

  later(width, height, pixels) {
    this.#checkExact();
    if (this.#exactReads.includes(byBuffer)) return throughBuffer(this.#gl, width, height, pixels);
    if (!this.#gl.fenceSync) return throughCopy(this.#gl, width, height, pixels);
    this.now(width, height, pixels);
    checkKept(this.#gl);
    return Promise.resolve(pixels);
  }

  #checkExact() {
    if (!this.isAltered) return;
    throw new FerncError("device", `${ALTERED}\nTurn that protection off for this site.`);
  }
}

/** Resolves once the GPU has done all that it has been given. It needs WebGL 2. */
export async function caughtUp(gl) {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  do await sleep();
  while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED);
  gl.deleteSync(fence);
}

export function directly(gl, width, height, pixels) {
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
}

function byBuffer(gl, width, height, pixels) {
  emptyBuffer(gl, filledBuffer(gl, width, height), 4 * width * height, pixels);
}

function filledBuffer(gl, width, height) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.bufferData(gl.PIXEL_PACK_BUFFER, 4 * width * height, gl.STREAM_READ);
  directly(gl, width, height, 0);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
  return buffer;
}

/** The app's state may have been restored by now, so its binding is kept. */
function emptyBuffer(gl, buffer, size, pixels) {
  const bound = gl.getParameter(gl.PIXEL_PACK_BUFFER_BINDING);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, pixels, 0, size);
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, bound);
  gl.deleteBuffer(buffer);
}

async function throughBuffer(gl, width, height, pixels) {
  const buffer = filledBuffer(gl, width, height);
  await caughtUp(gl);
  checkKept(gl, buffer && gl.isBuffer(buffer));
  emptyBuffer(gl, buffer, 4 * width * height, pixels);
  checkKept(gl);
  return pixels;
}

async function throughCopy(gl, width, height, pixels) {
  const copy = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, copy);
  gl.copyTexImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 0, 0, width, height, 0);
  gl.flush();
  await sleep(HEAD_START_MS);
  checkKept(gl, copy && gl.isTexture(copy));
  const bound = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const alignment = gl.getParameter(gl.PACK_ALIGNMENT);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, copy, 0);
  gl.pixelStorei(gl.PACK_ALIGNMENT, 1);
  directly(gl, width, height, pixels);
  gl.pixelStorei(gl.PACK_ALIGNMENT, alignment);
  gl.bindFramebuffer(gl.FRAMEBUFFER, bound);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(copy);
  checkKept(gl);
  return pixels;
}

function checkKept(gl, isAlive = true) {
  if (gl.isContextLost() || !isAlive) throw new FerncError("state", "the context was lost");
}
