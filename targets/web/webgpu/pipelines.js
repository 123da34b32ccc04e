// Compiles each distinct shader once: ahead of its draw and off the GPU's queue, or else at the draw.
import { FerncError } from "../player/error.js";
import { formatOf } from "./surface.js";

export class Pipelines {
  #device;
  #modules = new Map();
  #layouts = new Map();
  #pipelines = new Map();

  constructor(device) {
    this.#device = device;
  }

  async compile(draws) {
    const distinct = new Map(draws.map((draw) => [keyOf(draw), draw]));
    const compiling = [...distinct].map(async ([key, draw]) => {
      const [created, refusal] = this.#create("createRenderPipelineAsync", draw);
      const pipeline = await created.catch(async (error) => {
        throw (await refusal) ?? refused(draw, error);
      });
      this.#pipelines.set(key, [pipeline, null]);
    });
    await Promise.all(compiling);
  }

  /** Returns the pipeline, and a promise of the driver's error if that is not known yet. */
  get(draw, format) {
    const key = keyOf(draw, format);
    if (!this.#pipelines.has(key)) {
      this.#pipelines.set(key, this.#create("createRenderPipeline", draw, format));
    }
    return this.#pipelines.get(key);
  }

  /** An automatic layout would leave out any binding that a shader does not use. */
  layout(draw) {
    const kinds = draw.inputs.map(({ texture }) => sampleType(draw, texture.name));
    const key = kinds.join();
    if (!this.#layouts.has(key)) {
      const inputs = kinds.map((kind) =>
        kind === "external" ? { externalTexture: {} } : { texture: { sampleType: kind } },
      );
      const entries = [{ buffer: {} }, ...inputs].map((entry, binding) => {
        return { binding, visibility: GPUShaderStage.FRAGMENT, ...entry };
      });
      this.#layouts.set(key, this.#device.createBindGroupLayout({ entries }));
    }
    return this.#layouts.get(key);
  }

  #create(method, draw, format = formatOf(draw.destination.name)) {
    const device = this.#device;
    device.pushErrorScope("validation");
    const created = device[method]({
      label: draw.name,
      layout: device.createPipelineLayout({ bindGroupLayouts: [this.layout(draw)] }),
      vertex: { module: this.#module(draw.vertex), entryPoint: "main" },
      fragment: { module: this.#module(draw.fragment), entryPoint: "main", targets: [{ format }] },
    });
    const error = device.popErrorScope().catch(() => null);
    return [created, error.then((found) => found && refused(draw, found))];
  }

  #module(code) {
    if (!this.#modules.has(code)) this.#modules.set(code, this.#device.createShaderModule({ code }));
    return this.#modules.get(code);
  }
}

function keyOf(draw, format = formatOf(draw.destination.name)) {
  return format + draw.vertex + draw.fragment;
}

function sampleType(draw, texture) {
  if (draw.name === "import_external") return "external";
  return formatOf(texture) === "rgba8uint" ? "uint" : "unfilterable-float";
}

function refused(draw, { message }) {
  return new FerncError("shader", `the driver refuses pass ${draw.name}\n${message.trim()}`);
}
