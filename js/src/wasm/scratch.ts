// Memory that lasts for one call into C.
import { TasselError } from "../error.js";
import { heap, wasm } from "./module.js";

const STACK_BYTES = 1 << 16;
let stack = 0;
let used = 0;
const overflow: number[] = [];

/** Memory to give back with `wasm.free`. */
export function allocate(size: number): number {
  const address = size < 2 ** 31 ? wasm.malloc(Math.max(size, 1)) : 0;
  if (!address)
    throw new TasselError("memory", `Out of memory: WebAssembly has no room for ${String(size)} more bytes.`);
  return address;
}

/** Memory until the enclosing `scoped` returns. Its content is left as it was. */
export function reserve(size: number): number {
  stack ||= allocate(STACK_BYTES);
  if (size <= STACK_BYTES - used) {
    const address = stack + used;
    used += (size + 15) & ~15;
    return address;
  }
  const address = allocate(size);
  overflow.push(address);
  return address;
}

export function reserveZeroed(size: number): number {
  const address = reserve(size);
  heap().u8.fill(0, address, address + size);
  return address;
}

export function scoped<T>(body: () => T): T {
  const mark = used;
  const blocks = overflow.length;
  try {
    return body();
  } finally {
    used = mark;
    while (overflow.length > blocks) wasm.free(overflow.pop() ?? 0);
  }
}

/** A file's content. Text is taken as UTF-8. */
export type Bytes = ArrayBuffer | ArrayBufferView | string;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function toBytes(data: Bytes, name: string): Uint8Array {
  if (typeof data === "string") return encoder.encode(data);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (Object.prototype.toString.call(data) === "[object ArrayBuffer]") return new Uint8Array(data);
  throw new TasselError("invalid", `${name} must be a Uint8Array, an ArrayBuffer or a string.`);
}

/** Copies bytes in, with a NUL after them. */
export function putBytes(bytes: Uint8Array): number {
  const address = reserve(bytes.length + 1);
  const { u8 } = heap();
  u8.set(bytes, address);
  u8[address + bytes.length] = 0;
  return address;
}

export function putString(text: string | null | undefined): number {
  if (text === null || text === undefined) return 0;
  if (typeof text !== "string") throw new TasselError("invalid", `Expected a name, but got ${String(text)}.`);
  return putBytes(encoder.encode(text));
}

export function getBytes(address: number, size: number): Uint8Array<ArrayBuffer> {
  return heap().u8.slice(address, address + size);
}

export function getText(address: number, size: number): string {
  return decoder.decode(heap().u8.subarray(address, address + size));
}

/** NULL gives "". */
export function getString(address: number): string {
  return address ? getText(address, heap().u8.indexOf(0, address) - address) : "";
}

let stagingAddress = 0;
let stagingSize = 0;

/** One block that per-frame calls share, so that they need no scope. It holds until the next call here. */
export function staging(size: number): number {
  if (size > stagingSize) {
    const address = allocate(size * 2);
    wasm.free(stagingAddress);
    [stagingAddress, stagingSize] = [address, size * 2];
  }
  return stagingAddress;
}
