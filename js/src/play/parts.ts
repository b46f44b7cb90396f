// Loads only as much of tassel.wasm as some rigs need. js/build/parts.mjs cuts the parts.
import type { Solver } from "../runtime/generated.js";
import { bytesOf, install, isWhole } from "../wasm/module.js";
import { Reader, unpackBodies } from "./unpack.js";

export type PartName = Solver | "pins" | "core";

// Bundlers find a file only by a URL that is written out.
const PLACES: Record<PartName, () => URL> = {
  core: () => new URL("./core.wasm", import.meta.url),
  spring: () => new URL("./spring.wasm", import.meta.url),
  whip: () => new URL("./whip.wasm", import.meta.url),
  verlet: () => new URL("./verlet.wasm", import.meta.url),
  cloth: () => new URL("./cloth.wasm", import.meta.url),
  pins: () => new URL("./pins.wasm", import.meta.url),
};
const [HEADER_SIZE, CUSTOM_SECTION, CODE_SECTION] = [8, 0, 10];
const TRAP = Uint8Array.of(0, 0x00, 0x0b);

/** A part's first custom section holds its function bodies, and stands where a module's code would. */
function readPart(bytes: Uint8Array): { before: Uint8Array; bodies: Uint8Array[]; after: Uint8Array } {
  const file = new Reader(bytes);
  for (file.at = HEADER_SIZE; file.number() !== CUSTOM_SECTION;) file.block();
  const before = bytes.subarray(0, file.at - 1);
  const section = new Reader(file.block());
  section.block(); // its name
  return { before, bodies: unpackBodies(section), after: bytes.subarray(file.at) };
}

const sizeOf = (pieces: ArrayLike<number>[]) => pieces.reduce((sum, { length }) => sum + length, 0);
const numberOf = (value: number) => [value | 128, (value >> 7) | 128, (value >> 14) | 128, value >> 21];

/** A module of the core and the others' functions. Those that no part has trap. */
function join(files: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const parts = files.map(readPart);
  const [{ before, bodies, after }] = parts;
  const code = bodies.flatMap((_, i) => {
    const body = parts.find((part) => part.bodies[i].length)?.bodies[i] ?? TRAP;
    return [numberOf(body.length), body];
  });
  code.unshift(numberOf(bodies.length));
  const pieces = [before, [CODE_SECTION], numberOf(sizeOf(code)), ...code, after];
  const joined = new Uint8Array(sizeOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

let loaded = new Map<PartName, Uint8Array>();
let queue = Promise.resolve();

async function add(names: PartName[]): Promise<void> {
  const wanted = [...new Set<PartName>(["core", ...names])].filter((name) => !loaded.has(name));
  if (isWhole || !wanted.length) return;
  const read = async (name: PartName) => [name, new Uint8Array((await bytesOf(PLACES[name]())) as ArrayBuffer)] as const;
  const all = new Map([...loaded, ...(await Promise.all(wanted.map(read)))]);
  await install(await WebAssembly.compile(join([...all.values()])), false);
  loaded = all;
}

export function loadParts(names: PartName[]): Promise<void> {
  const next = () => add(names);
  return (queue = queue.then(next, next));
}
