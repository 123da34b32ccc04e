// What a device can find out for itself: whether it is exact, and how fast it is.
import { adler32 } from "./pack.js";
import { tileGolden } from "./playback.js";
import { drive } from "./steps.js";

export const ALTERED = "readback is altered, as by a browser's protection against fingerprinting";

/** Runs the goldens. Returns the first fault in their results, or "" if there is none. */
export function* findFault(engine, goldens, read) {
  if (engine.isReadAltered) return ALTERED;
  engine.restoreTables();
  for (const [index, { values, frames }] of goldens.entries()) {
    const steps = faultIn(engine, frames, index + 1, read);
    const fault = yield* engine.parameters.inSequence(values, steps);
    if (fault) return fault;
  }
  return "";
}

function* faultIn(engine, frames, goldenNumber, read) {
  for (const frame of frames) {
    const { width, height, data, checksum } = frame;
    engine.importImage(frame, width, height);
    const pixels = yield read("image");
    if (data.some((byte, at) => byte !== pixels[at + Math.floor(at / 3)])) return ALTERED;
    engine.run("frame");
    const result = yield read("result");
    if (adler32(result) !== checksum) return `golden ${goldenNumber} gives other bytes on this GPU`;
  }
  return "";
}

/** The median milliseconds of the routine `frame`, on a golden's first picture, or a promise of it. */
export function timeFrame(engine, { values, frames: [golden] }, width, height) {
  const data = new Uint8Array(3 * width * height);
  tileGolden(golden.data, golden.width, golden.height, data, width, height);
  engine.restoreTables();
  engine.importImage({ data }, width, height);
  const frame = () => {
    engine.run("frame");
    return engine.finish("result");
  };
  return drive(engine.parameters.inSequence(values, medianMs(frame)));
}

/** The first call is not counted: drivers finish compiling in it. */
export function* medianMs(action, durationMs = 250) {
  yield action();
  const times = [];
  const deadline = performance.now() + durationMs;
  while (times.length < 5 || performance.now() < deadline) {
    const start = performance.now();
    yield action();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}
