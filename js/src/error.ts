export type ErrorCode = "invalid" | "not-found" | "stale" | "limit" | "unsupported" | "memory" | "io";

/** What every call throws. The message is the C library's, as the command line would print it. */
export class TasselError extends Error {
  override readonly name = "TasselError";
  /** `stale` is an object used after its `dispose()`. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
