// Calls into C, with its failures turned into exceptions.
import { type ErrorCode, TasselError } from "../error.js";
import * as abi from "./abi.js";
import { heap, wasm } from "./module.js";
import { getString, reserve, scoped } from "./scratch.js";

let thrown: { error: unknown } | undefined;
let callbackDepth = 0;

/** Runs a user's callback for C. An exception must not unwind C's stack, so it waits until C has returned. */
export function guarded(fallback: number, callback: () => number): number {
  if (thrown) return fallback;
  callbackDepth++;
  try {
    return callback();
  } catch (error) {
    thrown = { error };
    return fallback;
  } finally {
    callbackDepth--;
  }
}

export function refuseInCallback(): void {
  if (callbackDepth) throw new TasselError("invalid", "Tassel cannot be called from inside one of its own callbacks.");
}

/** Throws unless `status` is TASSEL_OK. `advice` is for the calls that have no message of their own. */
export function check(status: number, advice?: string, message?: string): void {
  if (thrown && !callbackDepth) {
    const { error } = thrown;
    thrown = undefined;
    throw error;
  }
  if (status === 0) return;
  const code = abi.status.nameOf(status).replace("error-", "") as ErrorCode;
  throw new TasselError(code, message ?? (advice ? `${advice}.` : getString(wasm.tassel_status_text(status))));
}

function withError(
  body: (error: number) => number,
  statusOf: (result: number, error: number) => number,
  advice?: string,
) {
  return scoped(() => {
    const error = reserve(abi.error.size);
    heap().u8.fill(0, error, error + 8);
    const result = body(error);
    const status = statusOf(result, error);
    check(status, advice, (status && abi.error.read(error).message) || undefined);
    return result;
  });
}

/** For a function that returns a status. Scratch memory lasts as long as `body`. */
export function call(body: (error: number) => number, advice?: string): void {
  withError(body, (status) => status, advice);
}

/** For a function that returns an object, or NULL with an error. With callbacks, it needs a way to `discard` one. */
export function create(body: (error: number) => number, discard?: (address: number) => void): number {
  return withError(body, (address, error) => {
    if (thrown) discard?.(address);
    return address ? 0 : heap().data.getInt32(error, true) || 1;
  });
}
