// Opens a WebGL context, and checks it against a pack's needs.
import { FerncError } from "./error.js";

export function createContext(canvas, version) {
  const attributes = { antialias: false, depth: false };
  const gl =
    (version !== 1 && canvas.getContext("webgl2", attributes)) ||
    (version !== 2 && canvas.getContext("webgl", attributes));
  if (!gl) throw new FerncError("device", "WebGL is unavailable, or the canvas has another context");
  return gl;
}

export function rendererName(gl) {
  const info = gl.getExtension("WEBGL_debug_renderer_info");
  return gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER) ?? "";
}

export function checkLimits(gl, requires) {
  const limit = (name) => [name, gl.getParameter(gl[name])];
  const highp = gl.getShaderPrecisionFormat(gl.FRAGMENT_SHADER, gl.HIGH_FLOAT);
  const offered = [
    ["fragment highp precision in bits", highp?.precision ?? 0],
    limit("MAX_TEXTURE_SIZE"),
    limit("MAX_TEXTURE_IMAGE_UNITS"),
    limit("MAX_VARYING_VECTORS"),
    limit("MAX_FRAGMENT_UNIFORM_VECTORS"),
  ];
  const lacking = offered.flatMap(([name, available], at) =>
    available < requires[at] ? `${name}: needs ${requires[at]}, has ${available}` : [],
  );
  if (lacking.length) {
    throw new FerncError("device", [`${rendererName(gl)} falls short`, ...lacking].join("\n"));
  }
}
