// Reads model.fernc: textures, shaders and routines of draws. fernc's docs/formats.md has the layout.
import { FerncError } from "./error.js";
import { LAYOUT_FIELDS, LAYOUT_LAYERS, layoutIsSound } from "./playback.js";

const MAGIC = "FERNPACK";
const VERSION = 2;
const HEADER_SIZE = 20;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export async function fetchPack(url) {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return parsePack(await response.arrayBuffer());
  } catch (cause) {
    throw new FerncError("pack", `${url}: ${cause.message}`, { cause });
  }
}

export function parsePack(data) {
  const reader = new Reader(checkedBody(bytesOf(data)));
  const model = readModel(reader);
  const catalogue = reader.bytes();
  const language = reader.text();
  const requires = reader.numbers(5);
  const parameters = reader.list(() => ({ name: reader.text(), most: reader.number() }));
  const textures = reader.list(() => readTexture(reader));
  const shaders = reader.list(() => reader.text());
  const readDraws = () => reader.list(() => readDraw(reader, shaders, textures, parameters));
  const routines = new Map(reader.list(() => [reader.text(), readDraws()]));
  // Each texture that an app may use, with the routine that fills it.
  const outputs = new Map(
    reader.list(() => [reader.itemOf(textures).name, reader.itemOf([...routines.keys()])]),
  );
  const goldens = reader.list(() => readGolden(reader, parameters));
  check(reader.isAtEnd(), "it has bytes left over");
  check(goldens.length > 0, "it has no goldens");
  const played = { language, requires, parameters, textures, routines, outputs, goldens };
  return { ...model, catalogue, ...played };
}

export function checkLanguage({ language }, wanted) {
  if (language === wanted) return;
  const own = wanted === "wgsl" ? "web/webgpu/model.fernc" : "web/model.fernc";
  refuse(`the pack's shaders are in ${language}, and this player runs ${wanted}: give it ${own}`);
}

export function adler32(bytes) {
  let low = 1;
  let high = 0;
  for (let at = 0; at < bytes.length; at++) {
    low = (low + bytes[at]) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

export function damaged(fault) {
  return new FerncError("pack", `the pack is damaged: ${fault}`);
}

function check(isSound, fault) {
  if (!isSound) throw damaged(fault);
}

function refuse(message) {
  throw new FerncError("pack", message);
}

function bytesOf(data) {
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

function checkedBody(bytes) {
  if (!MAGIC.startsWith(utf8.decode(bytes.subarray(0, MAGIC.length)))) {
    refuse("this is not a fernc pack");
  }
  if (bytes.length < HEADER_SIZE) refuse("the pack is truncated within its header");
  const [version, length, checksum] = new Reader(bytes.subarray(MAGIC.length)).numbers(3);
  if (version !== VERSION) {
    const remedy =
      version < VERSION
        ? "`fernc compile` takes the old bundle and brings it forward"
        : "use the player that came with it";
    refuse(`the pack has version ${version}, and this player reads version ${VERSION}: ${remedy}`);
  }
  const body = bytes.subarray(HEADER_SIZE);
  if (body.length < length) refuse(`the pack is truncated: ${body.length} of ${length} bytes`);
  check(body.length === length && adler32(body) === checksum, "its checksum is wrong");
  return body;
}

function readModel(reader) {
  const [name, kind] = [reader.text(), reader.text()];
  const classes = reader.list(() => reader.text());
  const views = reader.list(() => readView(reader, classes));
  const [length, binary] = reader.numbers(2);
  const descriptor = length ? Object.freeze({ length, binary: binary > 0 }) : null;
  return { name, kind, classes: Object.freeze(classes), views: Object.freeze(views), descriptor };
}

function readView(reader, classes) {
  const name = reader.text();
  const target = reader.indexInto(classes);
  const [width, height] = reader.numbers(2);
  return Object.freeze({ name, target, width, height });
}

/** A texture with no layers stands for the app's picture or the screen. A table has texels. */
function readTexture(reader) {
  const name = reader.text();
  const layout = Int32Array.from(reader.numbers(LAYOUT_FIELDS));
  const texels = reader.bytes();
  check(layoutIsSound(layout, texels.length), `texture ${name} has the wrong size`);
  return { name, layout, layers: layout[LAYOUT_LAYERS], texels: texels.length ? texels : null };
}

function readDraw(reader, shaders, textures, parameters) {
  const draw = {
    name: reader.text(),
    vertex: reader.itemOf(shaders),
    fragment: reader.itemOf(shaders),
    destination: reader.itemOf(textures),
    layer: reader.number(),
    layers: reader.number(),
    inputs: reader.list(() => ({ sampler: reader.text(), texture: reader.itemOf(textures) })),
    conditions: Int32Array.from(reader.list(() => readCondition(reader, parameters)).flat()),
  };
  const room = draw.destination.layers || 1;
  check(draw.layer + draw.layers <= room, `pass ${draw.name} draws to a missing layer`);
  return draw;
}

/** A parameter's place, and the least and the most that its value may be. */
function readCondition(reader, parameters) {
  return [reader.indexInto(parameters), ...reader.numbers(2)];
}

/** Frames that follow one another, from a fresh start with a value for each parameter. */
function readGolden(reader, parameters) {
  const values = reader.list(() => reader.number());
  const frames = reader.list(() => readGoldenFrame(reader));
  check(values.length === parameters.length, "a golden has the wrong number of parameters");
  check(frames.length > 0, "a golden has no frames");
  return { values, frames };
}

/** An image as RGB, and the checksum of its result. */
function readGoldenFrame(reader) {
  const [width, height, checksum] = reader.numbers(3);
  const data = reader.bytes();
  check(data.length > 0 && data.length === 3 * width * height, "a golden has the wrong size");
  return { width, height, checksum, data };
}

class Reader {
  #rest;

  constructor(bytes) {
    this.#rest = bytes;
  }

  isAtEnd() {
    return this.#rest.length === 0;
  }

  number() {
    const { buffer, byteOffset } = this.#take(4);
    return new DataView(buffer).getUint32(byteOffset, true);
  }

  numbers(count) {
    return Array.from({ length: count }, () => this.number());
  }

  /** Drops the zero byte that ends them. */
  bytes() {
    return this.#take(this.number() + 1).slice(0, -1);
  }

  text() {
    return utf8.decode(this.bytes());
  }

  list(readItem) {
    const items = [];
    for (let left = this.number(); left > 0; left--) items.push(readItem());
    return items;
  }

  indexInto(items) {
    const index = this.number();
    check(index < items.length, `it refers to item ${index} of ${items.length}`);
    return index;
  }

  itemOf(items) {
    return items[this.indexInto(items)];
  }

  #take(count) {
    check(count <= this.#rest.length, "a record runs past its end");
    const taken = this.#rest.subarray(0, count);
    this.#rest = this.#rest.subarray(count);
    return taken;
  }
}
