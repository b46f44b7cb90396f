import * as abi from "../wasm/abi.js";
import { put } from "../wasm/codec.js";
import { heap } from "../wasm/module.js";
import { reserve, scoped } from "../wasm/scratch.js";
import { type Vec3Like, ZERO } from "./geometry.js";

/** What a debug line shows, as bits to combine with `|`. */
export const LineKind: Readonly<Record<"bone" | "radius" | "collider" | "contact" | "all", number>> = {
  bone: 1,
  radius: 2,
  collider: 4,
  contact: 8,
  all: 15,
};

export interface DebugLines {
  count: number;
  /** Six floats a line, from and to: world axes, relative to the call's `origin`. */
  positions: Float32Array;
  /** One {@link LineKind} a line. */
  kinds: Uint8Array;
  /** One group index a line; -1 for a collider. */
  groups: Int32Array;
}

/** @internal `draw` writes up to `capacity` lines, and returns how many there are. */
export function readLines(
  origin: Vec3Like = ZERO,
  draw: (origin: number, lines: number, capacity: number) => number,
): DebugLines {
  return scoped(() => {
    const { size, offsets } = abi.line;
    let capacity = 1024;
    let address = reserve(capacity * size);
    const count = Math.max(0, draw(put(abi.point, origin, "origin"), address, capacity));
    if (count > capacity) {
      capacity = count;
      address = reserve(capacity * size);
      draw(put(abi.point, origin, "origin"), address, capacity);
    }
    const lines = {
      count,
      positions: new Float32Array(6 * count),
      kinds: new Uint8Array(count),
      groups: new Int32Array(count),
    };
    const { f32, data } = heap();
    const { kind, group } = offsets;
    for (let i = 0; i < count; i++, address += size) {
      for (let k = 0; k < 6; k++) lines.positions[6 * i + k] = f32[(address >> 2) + k];
      lines.kinds[i] = data.getInt32(address + kind, true);
      lines.groups[i] = data.getInt32(address + group, true);
    }
    return lines;
  });
}
