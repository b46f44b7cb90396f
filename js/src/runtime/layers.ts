import { TasselError } from "../error.js";
import type { Layers } from "./definitions.js";

/** @internal */
export const DEFAULT_LAYERS: Layers = ["default"];

/** @internal */
export function maskOf(layers: Layers, bitOf: (name: string) => number): number {
  if (typeof layers === "number") return layers;
  if (!Array.isArray(layers))
    throw new TasselError("invalid", `Layers must be an array of names or a mask, not ${JSON.stringify(layers)}.`);
  return (layers as readonly string[]).reduce((mask, name) => (mask | bitOf(name)) >>> 0, 0);
}
