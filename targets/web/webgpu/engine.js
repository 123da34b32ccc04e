// Runs a pack's routines on one device, until that is lost. leave() submits what was drawn.
import { EngineCore, isBytesInput, isVideo } from "../player/engine.js";
import { FerncError } from "../player/error.js";
import { Commands } from "./commands.js";
import { Pipelines } from "./pipelines.js";
import { Readback } from "./readback.js";
import { Surface } from "./surface.js";

// A draw's numbers are its layer's width, height and first row, the orientation, and the parameters.
const FIRST_PARAMETER = 4;
const MIRRORED = 4;

export class Engine extends EngineCore {
  #device;
  #context;
  #isConfigured = false;
  #isReleased = false;
  #canImportVideo = false;
  #importCompiled;
  #commands;
  #pipelines;
  #readback;
  #passes = new Map();

  // Each draw has a slot of its own in the uniform buffer, which is written once for them all.
  #slotLength;
  #numbers;
  #uniforms;

  constructor(device, context, pack, parameters) {
    const surfaces = pack.textures.map((each) => new Surface(device, each));
    super(pack, parameters, surfaces, ["maxTextureDimension2D", device.limits.maxTextureDimension2D]);
    this.#device = device;
    this.#context = context;
    this.#commands = new Commands(device, () => this.#writeNumbers());
    this.#pipelines = new Pipelines(device);
    this.#readback = new Readback(device, this.#commands);

    const alignment = device.limits.minUniformBufferOffsetAlignment / 4;
    this.#slotLength = alignment * Math.ceil((FIRST_PARAMETER + pack.parameters.length) / alignment);
    this.#numbers = new Int32Array(this.#slotLength * this.allDraws.length);
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.#uniforms = device.createBuffer({ size: this.#numbers.byteLength, usage });

    // Firefox can refuse external textures. Videos are copied unless this compiles.
    this.#importCompiled = this.#pipelines.compile(this.routine("import_external")).then(
      () => (this.#canImportVideo = true),
      () => {},
    );
  }

  /** Compiles what a usual frame needs. The page never waits for a later pipeline. */
  async prepare() {
    const draws = ["import_rgb", "frame"].flatMap((name) => this.routine(name));
    await this.#pipelines.compile(this.usual(draws));
    await this.#importCompiled;
  }

  enter() {}

  leave() {
    this.#commands.submit();
  }

  upload(input, width, height) {
    this.#checkAlive();
    // An upload goes straight to the queue, where it must not overtake a draw.
    this.#commands.submit();
    this.#commands.forgetFaults();
    this.#commands.begin();
    const external = this.#canImportVideo && isVideo(input) && this.#imported(input);
    this.source = external || input.texture || this.#copied(input, width, height);
    this.run(external ? "import_external" : "import_rgb");
  }

  write(name, texels) {
    this.#commands.submit();
    super.write(name, texels);
  }

  pass(draw) {
    return this.#passes.get(draw) ?? this.#createPass(draw);
  }

  draw(draw) {
    const commands = this.#commands;
    const pass = this.pass(draw);
    // Its slot can hold only one set of numbers in a command buffer.
    if (pass.drawnIn === commands.count) commands.submit();
    pass.drawnIn = commands.count;
    commands.begin();

    const { destination } = pass;
    const { texture, view, width, height } = destination.isSupplied
      ? this.#screen()
      : destination.sizeFor(this.width, this.height);
    if (texture.format !== pass.format) {
      pass.format = texture.format;
      [pass.pipeline, pass.refusal] = this.#pipelines.get(draw, texture.format);
      pass.refusal?.then((error) => error || (pass.refusal = null));
    }
    if (pass.refusal) commands.note(pass.refusal);

    const numbers = this.#numbers;
    numbers[pass.slot] = width;
    numbers[pass.slot + 1] = height;
    numbers[pass.slot + 2] = draw.layer * height;
    numbers[pass.slot + 3] = this.turns + MIRRORED * this.mirror;
    numbers.set(this.parameters.values, pass.slot + FIRST_PARAMETER);

    const encoder = commands.passTo(texture, view, destination.layers > 1);
    encoder.setViewport(0, draw.layer * height, width, draw.layers * height, 0, 1);
    encoder.setPipeline(pass.pipeline);
    encoder.setBindGroup(0, this.#bindGroup(pass, draw));
    encoder.draw(3);
  }

  read(name, into) {
    return this.readAsync(name, into);
  }

  readAsync(name, into) {
    return this.#readback.read(this.surface(name).texture, into);
  }

  /** Resolves once everything is drawn. */
  async finish() {
    this.#commands.submit();
    await this.#commands.checked(this.#device.queue.onSubmittedWorkDone());
    this.#checkAlive();
  }

  release() {
    super.release();
    this.#isReleased = true;
    this.#readback.release();
    this.#uniforms.destroy();
  }

  /** A self-test or a timing may be under way when its engine is released. */
  #checkAlive() {
    if (this.#isReleased) throw new FerncError("state", "the device was lost or released");
  }

  /** Null where the browser cannot lend this video's frame. */
  #imported(source) {
    try {
      return this.#device.importExternalTexture({ source });
    } catch {
      return null;
    }
  }

  #copied(input, width, height) {
    const source = this.surface("source");
    if (isBytesInput(input)) source.uploadBytes(input.data, width, height);
    else source.uploadElement(input, width, height, !isVideo(input));
    return source.texture;
  }

  #createPass(draw) {
    const pass = {
      slot: this.#slotLength * this.#passes.size,
      destination: this.surface(draw.destination.name),
      inputs: draw.inputs.map(({ texture }) => this.surface(texture.name)),
      drawnIn: -1,
      format: "",
      pipeline: null,
      refusal: null,
      // The bind group, and the textures that it was made for.
      group: null,
      textures: [],
    };
    this.#passes.set(draw, pass);
    return pass;
  }

  #bindGroup(pass, draw) {
    const { inputs, textures } = pass;
    for (let at = 0; at < inputs.length; at++) {
      const input = inputs[at];
      const texture = input.isSupplied ? this.source : input.sizeFor(this.width, this.height).texture;
      if (texture !== textures[at]) pass.group = null;
      textures[at] = texture;
    }
    if (pass.group) return pass.group;
    const slot = { buffer: this.#uniforms, offset: 4 * pass.slot, size: 4 * this.#slotLength };
    const views = textures.map((texture) => texture.createView?.() ?? texture);
    const entries = [slot, ...views].map((resource, binding) => ({ binding, resource }));
    const layout = this.#pipelines.layout(draw);
    return (pass.group = this.#device.createBindGroup({ label: draw.name, layout, entries }));
  }

  #writeNumbers() {
    const used = this.#slotLength * this.#passes.size;
    this.#device.queue.writeBuffer(this.#uniforms, 0, this.#numbers, 0, used);
  }

  #screen() {
    const [context, device, { width, height }] = [this.#context, this.#device, this];
    if (context.canvas.width !== width) context.canvas.width = width;
    if (context.canvas.height !== height) context.canvas.height = height;
    // Another player may have drawn on the canvas since, with a device of its own.
    const isTaken = context.getConfiguration && context.getConfiguration()?.device !== device;
    if (!this.#isConfigured || isTaken) {
      const format = navigator.gpu.getPreferredCanvasFormat();
      context.configure({ device, format, alphaMode: "premultiplied" });
      this.#isConfigured = true;
    }
    const texture = context.getCurrentTexture();
    return { texture, view: texture.createView(), width, height };
  }
}
