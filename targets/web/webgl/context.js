// A player's WebGL context, which is the app's or its own, and its check against a pack's needs.
import { checkNeeds } from "../player/engine.js";
import { FerncError, badInput } from "../player/error.js";
import { createCanvas } from "../player/pictures.js";
import { Engine } from "./engine.js";

export class WebGl {
  noun = "context";
  onLost = () => {};

  #isShared;
  #ownsCanvas;

  constructor({ gl, canvas, webgl }) {
    this.#isShared = Boolean(gl);
    this.#ownsCanvas = !gl && !canvas;
    this.gl = gl ?? createContext(canvas ?? createCanvas(), webgl);
    this.gl.canvas.addEventListener("webglcontextlost", this.#onContextLost);
  }

  get isLost() {
    return this.gl.isContextLost();
  }

  get renderer() {
    const { gl } = this;
    const info = gl.getExtension("WEBGL_debug_renderer_info");
    return gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) ?? "";
  }

  get maxSize() {
    return this.gl.getParameter(this.gl.MAX_TEXTURE_SIZE);
  }

  createEngine(pack, parameters) {
    const needs = limitsOf(this.gl).map((limit, at) => [...limit, pack.requires[at]]);
    const { renderer } = this;
    checkNeeds(`${renderer} falls short`, needs);
    return new Engine(this.gl, pack, parameters, this.#isShared, renderer.includes("llvmpipe"));
  }

  checkTexture(texture) {
    if ((texture && this.gl.isTexture(texture)) || this.isLost) return;
    throw badInput("a deleted or foreign texture", "one of the player's context");
  }

  release() {
    this.gl.canvas.removeEventListener("webglcontextlost", this.#onContextLost);
    // Browsers allow few contexts, and do not collect them promptly.
    if (this.#ownsCanvas) this.gl.getExtension("WEBGL_lose_context")?.loseContext();
  }

  #onContextLost = (event) => {
    event.preventDefault(); // or the browser never restores it
    this.onLost();
  };
}

function createContext(canvas, version) {
  const attributes = { antialias: false, depth: false };
  const gl =
    (version !== 1 && canvas.getContext("webgl2", attributes)) ||
    (version !== 2 && canvas.getContext("webgl", attributes));
  if (!gl) throw new FerncError("device", "WebGL is unavailable, or the canvas has another context");
  return gl;
}

/** In the order of a pack's requirements. */
function limitsOf(gl) {
  const limit = (name) => [name, gl.getParameter(gl[name])];
  const highp = gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.HIGH_FLOAT);
  return [
    ["fragment highp precision in bits", highp?.precision ?? 0],
    limit("MAX_TEXTURE_SIZE"),
    limit("MAX_TEXTURE_IMAGE_UNITS"),
    limit("MAX_VARYING_VECTORS"),
    limit("MAX_FRAGMENT_UNIFORM_VECTORS"),
  ];
}
