import { TasselError } from "../error.js";
import { refuseInCallback } from "./call.js";

/** Something that holds WebAssembly memory until it is disposed. */
export abstract class Resource {
  #handle: number;
  #destroy: (handle: number) => void;
  #kind: string;
  #holders = 1;
  #disposed = false;

  /** @internal */
  protected constructor(kind: string, handle: number, destroy: (handle: number) => void) {
    this.#kind = kind;
    this.#handle = handle;
    this.#destroy = destroy;
  }

  /** After `dispose()`, any other use throws a `stale` error. */
  get disposed(): boolean {
    return this.#disposed;
  }

  /** Gives its memory back, once nothing made from it needs it. Objects may be disposed in any order, and twice. */
  dispose(): void {
    if (this.#disposed) return;
    refuseInCallback();
    this.#disposed = true;
    this.release();
  }

  /** @internal The C object. */
  get handle(): number {
    if (this.#disposed) throw this.#stale();
    refuseInCallback();
    return this.#handle;
  }

  /** @internal The C object, for those who have retained it. */
  get retainedHandle(): number {
    if (this.#holders === 0) throw this.#stale();
    return this.#handle;
  }

  /** @internal Keeps the C object alive until the matching `release`. */
  retain(): this {
    this.#holders++;
    return this;
  }

  /** @internal */
  release(): void {
    if (--this.#holders === 0) this.#destroy(this.#handle);
  }

  #stale(): TasselError {
    return new TasselError("stale", `This ${this.#kind} was disposed. Make a new one.`);
  }
}

/** The C object behind an argument, which untyped code may have got wrong. */
export function handleOf(value: unknown, type: { name: string; prototype: Resource }): number {
  if (Object.prototype.isPrototypeOf.call(type.prototype, value as object)) return (value as Resource).handle;
  throw new TasselError("invalid", `Expected a ${type.name}, but got ${String(value)}.`);
}
