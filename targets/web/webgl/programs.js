// Compiles each distinct shader once. Asking whether it linked blocks, so that is done last.
import { FerncError } from "../player/error.js";
import { sleep } from "../player/steps.js";
import { caughtUp } from "./readback.js";
import { CORNER } from "./state.js";

export class Programs {
  #gl;
  #parallel;
  #shaders = new Map();
  #programs = new Map();

  constructor(gl) {
    this.#gl = gl;
    this.#parallel = gl.getExtension("KHR_parallel_shader_compile");
  }

  start({ vertex, fragment }) {
    const gl = this.#gl;
    let program = this.#programs.get(vertex + fragment);
    if (!program) {
      program = gl.createProgram();
      this.#programs.set(vertex + fragment, program);
      gl.attachShader(program, this.#compile(gl.VERTEX_SHADER, vertex));
      gl.attachShader(program, this.#compile(gl.FRAGMENT_SHADER, fragment));
      gl.bindAttribLocation(program, CORNER, "a_corner");
      gl.linkProgram(program);
    }
    return program;
  }

  /** Links these draws without blocking the page, if the driver can say when it has finished. */
  async linkAhead(draws) {
    const gl = this.#gl;
    const status = this.#parallel?.COMPLETION_STATUS_KHR;
    if (!status && !gl.fenceSync) return;
    for (const draw of draws) this.start(draw);
    if (gl.fenceSync) await caughtUp(gl);
    const isPending = (program) => gl.getProgramParameter(program, status) === false;
    while (status && [...this.#programs.values()].some(isPending)) await sleep();
  }

  linked(draw) {
    const gl = this.#gl;
    const program = this.start(draw);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
    const logs = gl.getAttachedShaders(program).map((shader) => gl.getShaderInfoLog(shader));
    const log = [...logs, gl.getProgramInfoLog(program)].join("").trim();
    throw new FerncError("shader", `the driver refuses pass ${draw.name}\n${log}`);
  }

  release() {
    for (const program of this.#programs.values()) this.#gl.deleteProgram(program);
    for (const shader of this.#shaders.values()) this.#gl.deleteShader(shader);
    this.#programs.clear(); // linkAhead may still be waiting for them
  }

  #compile(type, source) {
    let shader = this.#shaders.get(source);
    if (!shader) {
      shader = this.#gl.createShader(type);
      this.#shaders.set(source, shader);
      this.#gl.shaderSource(shader, source);
      this.#gl.compileShader(shader);
    }
    return shader;
  }
}
