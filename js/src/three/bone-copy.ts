// The loops between three.js objects and WebAssembly's memory. They are most of a frame, so they go straight to each
// number, and leave the engine few checks to make: a record's fields keep their types, and plain arrays never detach.
import type { Matrix4, Object3D, Quaternion, Vector3 } from "three";
import { POSE_STRIDE } from "../runtime/geometry.js";
import type { Heap } from "../wasm/module.js";

const STRIDE = POSE_STRIDE;
/** Every index is below this. Masking one tells the engine so, and it stops checking sums for overflow. */
const SMALL = 0xffffff;

/** @internal A bone to read. */
export interface Input {
  readonly position: Vector3;
  readonly quaternion: Quaternion;
  readonly scale: Vector3;
  readonly bone: number;
}

/** @internal A bone to move. */
export interface Output {
  readonly object: Object3D;
  /** As they were when it was linked: a shorter way to the numbers, for as long as it keeps that matrix. */
  readonly matrix: Matrix4;
  readonly elements: number[];
  readonly bone: number;
}

/** @internal Writes the inputs that differ from `last` at `address`, and their bones at `list`. Gives how many. */
// prettier-ignore
export function readChanges(inputs: readonly Input[], last: number[], { f32, i32 }: Heap, address: number, list: number): number {
  let count = 0;
  for (let i = 0; i < inputs.length; i++) {
    const { position: p, quaternion: q, scale: s } = inputs[i];
    const at = (i & SMALL) * STRIDE;
    if (
      last[at] === p.x && last[at + 1] === p.y && last[at + 2] === p.z &&
      last[at + 3] === q.x && last[at + 4] === q.y && last[at + 5] === q.z && last[at + 6] === q.w &&
      last[at + 7] === s.x && last[at + 8] === s.y && last[at + 9] === s.z
    ) continue;
    const to = (address >> 2) + (count & SMALL) * STRIDE;
    f32[to] = last[at] = p.x; f32[to + 1] = last[at + 1] = p.y; f32[to + 2] = last[at + 2] = p.z;
    f32[to + 3] = last[at + 3] = q.x; f32[to + 4] = last[at + 4] = q.y;
    f32[to + 5] = last[at + 5] = q.z; f32[to + 6] = last[at + 6] = q.w;
    f32[to + 7] = last[at + 7] = s.x; f32[to + 8] = last[at + 8] = s.y; f32[to + 9] = last[at + 9] = s.z;
    i32[(list >> 2) + count++] = inputs[i].bone;
  }
  return count;
}

/** @internal Matrix4.compose, straight from a pose. */
// prettier-ignore
export function writeMatrices(outputs: readonly Output[], pose: Readonly<Float32Array>): void {
  for (let i = 0; i < outputs.length; i++) {
    const { object, matrix, elements, bone } = outputs[i];
    object.matrixAutoUpdate = false;
    object.matrixWorldNeedsUpdate = true;
    const m = object.matrix === matrix ? elements : object.matrix.elements;
    const at = (bone & SMALL) * STRIDE;
    const left = pose[at], up = pose[at + 1], ahead = pose[at + 2];
    const x = pose[at + 3], y = pose[at + 4], z = pose[at + 5], w = pose[at + 6];
    const scaleX = 2 * pose[at + 7], scaleY = 2 * pose[at + 8], scaleZ = 2 * pose[at + 9];
    m[0] = (0.5 - y * y - z * z) * scaleX; m[1] = (x * y + w * z) * scaleX; m[2] = (x * z - w * y) * scaleX;
    m[4] = (x * y - w * z) * scaleY; m[5] = (0.5 - x * x - z * z) * scaleY; m[6] = (y * z + w * x) * scaleY;
    m[8] = (x * z + w * y) * scaleZ; m[9] = (y * z - w * x) * scaleZ; m[10] = (0.5 - x * x - y * y) * scaleZ;
    m[12] = left; m[13] = up; m[14] = ahead;
  }
}
