// The page's half of browser.py. It drives one of the web host's engines a step at a time.
import { openPart, resident, track } from "./browser_host.js";
import { medianMs } from "./web/player/diagnostics.js";
import { checkLanguage, parsePack } from "./web/player/pack.js";
import { Parameters } from "./web/player/parameters.js";
import { drive } from "./web/player/steps.js";

// Each API's folder in the package, and how to reach its GPU.
const APIS = {
  webgl: ["./web/", async () => new (await import("./web/webgl/context.js")).WebGl({})],
  webgpu: ["./web/webgpu/", async () => new (await import("./web/webgpu/device.js")).WebGpu({})],
};

let Player, packBytes, pack, gpu, engine, part, shown;
let isLost = false;
let recordedSteps = null;

async function download(name) {
  const response = await fetch(name);
  return new Uint8Array(await response.arrayBuffer());
}

/** On WebGPU, an action gives a promise. */
function step(action) {
  recordedSteps?.push(action);
  return action();
}

function* inTurn(actions) {
  for (const action of actions) yield action();
}

function finish(lastDraw) {
  return lastDraw && engine.finish(lastDraw.destination.name);
}

const commands = {
  async open(api) {
    const [folder, openGpu] = APIS[api];
    ({ Player } = await import(`${folder}player.js`));
    packBytes = await download(`${folder}model.fernc`);
    pack = parsePack(packBytes);
    checkLanguage(pack, Player.LANGUAGE);
    gpu = await openGpu();
    await gpu.opening;
    gpu.onLost = () => (isLost = true);
    engine = gpu.createEngine(pack, new Parameters(pack.parameters));
    await engine.prepare();
    engine.enter();
    return [gpu.renderer, gpu.maxSize];
  },

  async upload(width, height) {
    const data = await download("pixels");
    await step(() => {
      engine.importImage({ data }, width, height);
      return engine.finish("image");
    });
  },

  async write(table) {
    const texels = await download("pixels");
    step(() => engine.write(table, texels));
  },

  set(parameter, value) {
    step(() => engine.parameters.set(parameter, value));
  },

  restart() {
    step(() => engine.parameters.restart());
  },

  async run(routine) {
    await step(() => finish(engine.run(routine)));
  },

  async draw(...names) {
    const known = [...pack.routines.values()].flat();
    const draws = names.map((name) => known.find((draw) => draw.name === name));
    await step(() => {
      for (const draw of draws) engine.draw(draw);
      return finish(draws.at(-1));
    });
  },

  async read(name) {
    const { width, height, layers } = engine.surface(name);
    const pixels = new Uint8Array(4 * width * height * layers);
    await step(() => engine.read(name, pixels));
    await fetch("pixels", { method: "PUT", body: new Blob([pixels]) });
    return [height * layers, width, 4];
  },

  async track(sizes) {
    const detector = await openPart("detector", Player, { pack: packBytes, device: gpu.device });
    try {
      return await track(detector, await download("pixels"), sizes);
    } finally {
      detector.release();
    }
  },

  /** Gives a new detector or describer the frame for `detect` or `describe`. */
  async show(name, width, height) {
    part?.release();
    part = await openPart(name, Player, { pack: packBytes, device: gpu.device });
    shown = resident(part, await download("pixels"), width, height);
  },

  async detect(restarts) {
    part.tracking = true;
    const found = await step(() => {
      if (restarts) part.restart();
      part.process(shown);
      return part.detect();
    });
    return found.length;
  },

  async describe(scale) {
    const keypoints = new Float32Array((await download("keypoints")).buffer);
    await step(() => {
      part.process(shown);
      return part.describe(keypoints, undefined, scale ?? undefined);
    });
  },

  record() {
    recordedSteps = [];
  },

  /** Times all the steps since record() as one. */
  repeat(seconds) {
    const steps = recordedSteps;
    recordedSteps = null;
    return drive(medianMs(() => drive(inTurn(steps)), 1000 * seconds));
  },
};

export async function call(command, values) {
  const wasLost = () => isLost || (engine && gpu.isLost);
  try {
    const value = await commands[command](...values);
    if (!wasLost()) return { value };
  } catch (error) {
    if (!wasLost()) return { code: error.code ?? "script", message: error.message };
  }
  return { code: "lost", message: `the browser lost its ${gpu.gl ? "WebGL" : "WebGPU"} ${gpu.noun}` };
}
