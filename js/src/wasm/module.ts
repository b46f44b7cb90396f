// The one WebAssembly instance, and views of its memory that follow it as it grows.
import { readWasm } from "#read-wasm";
import { TasselError } from "../error.js";
import type { Exports } from "./abi.js";

function notReady(): never {
  throw new TasselError("invalid", "Tassel is not loaded yet. Call `await init()` first.");
}

export let wasm = new Proxy({}, { get: notReady }) as Exports;

/** What C calls back into. Each entry is set by the file that needs it. */
export const host: Record<string, (...args: number[]) => number> = {};

export interface Heap {
  data: DataView;
  u8: Uint8Array;
  i32: Int32Array;
  f32: Float32Array;
  f64: Float64Array;
}

function viewsOf(buffer: ArrayBuffer): Heap {
  return {
    data: new DataView(buffer),
    u8: new Uint8Array(buffer),
    i32: new Int32Array(buffer),
    f32: new Float32Array(buffer),
    f64: new Float64Array(buffer),
  };
}

let views = viewsOf(new ArrayBuffer(0));

/** Growth empties every view, so take these afresh after any call that may allocate. */
export function heap(): Heap {
  if (views.u8.length === 0) views = viewsOf(wasm.memory.buffer);
  return views;
}

/** The bytes of tassel.wasm, where to fetch them, or the compiled module. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === "string" || source instanceof URL) return compile(await readWasm(source));
  if (!(source instanceof Response)) return WebAssembly.compile(source);
  if (!source.ok) throw new Error(`${source.url} answered ${String(source.status)}`);
  return WebAssembly.compile(await source.arrayBuffer());
}

async function load(source: WasmSource): Promise<void> {
  const module = await compile(source);
  const callbacks: WebAssembly.ModuleImports = {};
  for (const { name } of WebAssembly.Module.imports(module)) {
    callbacks[name] = (...args: number[]) => host[name]?.(...args);
  }
  callbacks.clock = () => performance.now();
  const instance = await WebAssembly.instantiate(module, {
    tassel: callbacks,
    Math: Math as unknown as WebAssembly.ModuleImports,
  });
  wasm = instance.exports as unknown as Exports;
  wasm._initialize();
}

let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly. Await it once before anything else; later calls cost nothing.
 * @param source Only for a setup that does not serve `tassel.wasm` from beside this module.
 */
export function init(source?: WasmSource): Promise<void> {
  loading ??= load(source ?? new URL("../tassel.wasm", import.meta.url)).catch((cause: unknown) => {
    loading = undefined;
    const reason = cause instanceof Error ? cause.message : String(cause);
    const advice = "It needs WebAssembly with SIMD. If a bundler moved the file, pass its URL to init().";
    throw new TasselError("io", `Cannot load tassel.wasm: ${reason}. ${advice}`, { cause });
  });
  return loading;
}
