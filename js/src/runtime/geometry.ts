// Metres and degrees, on glTF's axes: right-handed, +Y up.
import { TasselError } from "../error.js";
import * as abi from "../wasm/abi.js";
import { get, put } from "../wasm/codec.js";
import { heap, wasm } from "../wasm/module.js";
import { scoped } from "../wasm/scratch.js";

export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
export type Quat = [x: number, y: number, z: number, w: number];

/** Wherever one of these goes in, an array will do, and so will a three.js vector or quaternion. */
export type Vec2Like = ArrayLike<number> | { readonly x: number; readonly y: number };
export type Vec3Like = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
export type QuatLike =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/**
 * Bones relative to their parents, {@link POSE_STRIDE} floats each: translation x, y, z at 0, rotation x, y, z, w
 * at 3, and scale x, y, z at 7.
 */
export type Pose = Float32Array;
export const POSE_STRIDE = 10;

/** A bone relative to its parent. */
export interface Transform {
  translation: Vec3;
  rotation: Quat;
  scale: Vec3;
}

/** What is left out is the identity's. */
export interface TransformLike {
  translation?: Vec3Like;
  rotation?: QuatLike;
  scale?: Vec3Like;
}

/** Where a whole instance stands. The position keeps double precision. A negative scale mirrors. */
export interface Root {
  position: Vec3;
  rotation: Quat;
  scale: Vec3;
}

/** What is left out is the identity's. */
export interface RootLike {
  position?: Vec3Like;
  rotation?: QuatLike;
  scale?: Vec3Like;
}

export interface Bone {
  name: string;
  /** Its parent's index, or -1. */
  parent: number;
  rest: Transform;
}

/** @internal */
export const ZERO: Readonly<Vec3> = [0, 0, 0];
/** @internal */
export const ONE: Readonly<Vec3> = [1, 1, 1];
/** @internal */
export const NO_ROTATION: Readonly<Quat> = [0, 0, 0, 1];

function store(target: Float32Array | Float64Array, at: number, value: Vec3Like, isQuat: boolean): void {
  if ("x" in value) {
    target[at] = value.x;
    target[at + 1] = value.y;
    target[at + 2] = value.z;
    if (isQuat) target[at + 3] = (value as { w?: number }).w ?? NaN;
  } else {
    target[at] = value[0];
    target[at + 1] = value[1];
    target[at + 2] = value[2];
    if (isQuat) target[at + 3] = value[3];
  }
}

/** @internal Runs for every instance in every frame, so it leaves the checking to C: a missing number is NaN. */
export function writeRoot(address: number, root: RootLike): void {
  const { f32, f64 } = heap();
  store(f64, address >> 3, root.position ?? ZERO, false);
  store(f32, (address >> 2) + 6, root.rotation ?? NO_ROTATION, true);
  store(f32, (address >> 2) + 10, root.scale ?? ONE, false);
}

/** @internal Copies `count` transforms out of WebAssembly's memory. */
export function readPose(address: number, count: number, out: Pose = new Float32Array(count * POSE_STRIDE)): Pose {
  expectPose(out, count);
  out.set(heap().f32.subarray(address >> 2, (address >> 2) + out.length));
  return out;
}

/** @internal */
export function expectPose(pose: ArrayLike<number>, count: number): void {
  if (pose.length === count * POSE_STRIDE) return;
  const wanted = `${String(count * POSE_STRIDE)} floats (${String(count)} bones of ${String(POSE_STRIDE)})`;
  throw new TasselError("invalid", `This pose must have ${wanted}, not ${String(pose.length)}.`);
}

/** A bone in the XY plane. Degrees turn from +X toward +Y. */
export function transform2d(translation: Vec2Like, degrees = 0): Transform {
  return scoped(() =>
    get(abi.transform, (result) => {
      wasm.tassel_transform_2d(result, put(abi.vec2, translation, "translation"), degrees);
    }),
  );
}

/** A rotation's turn about Z, -180 to 180. */
export function degrees2d(rotation: QuatLike): number {
  return scoped(() => wasm.tassel_degrees_2d(put(abi.quat, rotation, "rotation")));
}
