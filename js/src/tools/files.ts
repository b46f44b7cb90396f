// How a model reaches the files that it refers to.
import * as abi from "../wasm/abi.js";
import { guarded } from "../wasm/call.js";
import { put, u32 } from "../wasm/codec.js";
import { heap, host, wasm } from "../wasm/module.js";
import { allocate, type Bytes, getString, toBytes } from "../wasm/scratch.js";

/** Neighbour files on demand. Neither function may call Tassel. */
export interface FileProvider {
  /** Undefined if there is no such file. */
  read(path: string): Bytes | undefined;
  /** The names in a folder, a folder's own ending in "/". Only Townstead packs are searched. */
  list?(folder: string): readonly string[] | undefined;
}

/**
 * Neighbour files by path, with "/" between folders. Paths start where the loaded file's `name` does:
 * "fox/Fox.gltf" finds its buffer at "fox/Fox.bin".
 */
export type Files = Readonly<Record<string, Bytes>> | ReadonlyMap<string, Bytes> | FileProvider;

export interface FileOptions {
  /** The file's name or path, for messages and for finding its neighbours. */
  name?: string;
  files?: Files;
}

function normalize(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

function readerOf(files: Files): FileProvider {
  if (typeof (files as FileProvider).read === "function") return files as FileProvider;
  const entries =
    files instanceof Map ? [...(files as Map<string, Bytes>)] : Object.entries(files as Record<string, Bytes>);
  const byPath = new Map(entries.map(([path, bytes]) => [normalize(path), bytes]));
  return {
    read: (path) => byPath.get(path),
    list(folder) {
      const prefix = folder === "." ? "" : folder.replace(/\/?$/, "/");
      const below = [...byPath.keys()].filter((path) => path.startsWith(prefix) && !path.startsWith(`${prefix}../`));
      return below.length
        ? [...new Set(below.map((path) => path.slice(prefix.length).replace(/\/.*/, "/")))]
        : undefined;
    },
  };
}

function handOver(data: Bytes | undefined, name: string, sizeAddress: number): number {
  if (data === undefined) return 0;
  const bytes = toBytes(data, name);
  const address = allocate(bytes.length);
  heap().u8.set(bytes, address);
  u32.write(sizeAddress, bytes.length, "size");
  return address;
}

/** @internal Runs `load` with a tassel_load_options that reaches these files. */
export function withFiles<T>({ name = "", files = {} }: FileOptions, fields: object, load: (options: number) => T): T {
  const reader = readerOf(files);
  const resolve = (path: number) => normalize(name.replace(/[^/]*$/, "") + getString(path)) || ".";
  host.readFile = (path, size) => guarded(0, () => handOver(reader.read(resolve(path)), resolve(path), size));
  host.listFolder = (folder, size) =>
    guarded(0, () => {
      const names = reader.list?.(resolve(folder))?.map((entry) => `${entry}\0`);
      return handOver(names?.join(""), "names", size);
    });
  try {
    const options = put(abi.loadOptions, fields, "options");
    wasm.tassel_js_connect_files(options);
    return load(options);
  } finally {
    host.readFile = host.listFolder = () => 0;
  }
}
