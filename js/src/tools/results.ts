// Reading what the file formats and tools give back.
import * as abi from "../wasm/abi.js";
import { call } from "../wasm/call.js";
import { wasm } from "../wasm/module.js";
import { getBytes, getString, reserveZeroed, scoped } from "../wasm/scratch.js";

export function readStrings(
  handle: number,
  count: (handle: number) => number,
  at: (handle: number, index: number) => number,
): string[] {
  return Array.from({ length: count(handle) }, (_, index) => getString(at(handle, index)));
}

/** Copies out and frees the tassel_bytes that `fill` makes. */
export function takeBytes(
  count: number,
  fill: (results: number[], error: number) => number,
): Uint8Array<ArrayBuffer>[] {
  return scoped(() => {
    const results = Array.from({ length: count }, () => reserveZeroed(abi.bytes.size));
    try {
      call((error) => fill(results, error));
      return results.map((result) => abi.bytes.read(result)).map(({ data, size }) => getBytes(data, size));
    } finally {
      for (const result of results) wasm.tassel_bytes_free(result);
    }
  });
}

/** A file in any of the encodings that physics files come in. */
export function decode(bytes: Uint8Array): string {
  const little = (bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0;
  const big = (bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0;
  return new TextDecoder(little ? "utf-16le" : big ? "utf-16be" : "utf-8").decode(bytes);
}
