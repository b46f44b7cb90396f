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

export interface BoneInfo {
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

/** @internal Runs for every instance in every frame, so it leaves the checking to C: a missing number is NaN. */
export function writeRoot(address: number, { position = ZERO, rotation = NO_ROTATION, scale = ONE }: RootLike): void {
  const { f32, f64 } = heap();
  const wide = address >> 3;
  const at = address >> 2;
  // Each line keeps to one kind of array, which lets the engine inline it.
  if (isArray(position)) for (let i = 0; i < 3; i++) f64[wide + i] = position[i];
  else ({ x: f64[wide], y: f64[wide + 1], z: f64[wide + 2] } = position);
  if (isArray(rotation)) for (let i = 0; i < 4; i++) f32[at + 6 + i] = rotation[i];
  else ({ x: f32[at + 6], y: f32[at + 7], z: f32[at + 8], w: f32[at + 9] } = rotation);
  if (isArray(scale)) for (let i = 0; i < 3; i++) f32[at + 10 + i] = scale[i];
  else ({ x: f32[at + 10], y: f32[at + 11], z: f32[at + 12] } = scale);
}

/** three.js vectors have a `length` too, which is a method. */
function isArray(value: object): value is ArrayLike<number> {
  return typeof (value as ArrayLike<number>).length === "number";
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
