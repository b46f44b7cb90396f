import { TasselError } from "../error.js";
import { heap, wasm } from "../wasm/module.js";
import { handleOf } from "../wasm/resource.js";
import { staging } from "../wasm/scratch.js";
import { NO_ROTATION, ONE, type Pose, POSE_STRIDE, ZERO } from "./geometry.js";
import { BAD_BONES, Instance } from "./instance.js";
import type { World } from "./world.js";

const IDENTITY = [...ZERO, ...NO_ROTATION, ...ONE];

/** The input of many instances, sent in one call. It needs no disposing. See `World.createBatch`. */
export class InputBatch {
  /** Each instance's root, `POSE_STRIDE` numbers each: position, rotation and scale. They start as the identity. */
  readonly roots: Float64Array;
  /** Each instance's bones in turn, in the order that they were listed. They start at rest. */
  readonly poses: Pose;
  readonly #world: World;
  readonly #count: number;
  readonly #boneCount: number;
  /** Roots, ids, poses and bones, laid out as C reads them, so that one copy takes them all. */
  readonly #bytes: Uint8Array;
  readonly #idsAt: number;

  /** @internal */
  static from(world: World, instances: readonly Instance[], bones: ArrayLike<number>): InputBatch {
    return new InputBatch(world, instances, bones);
  }

  private constructor(world: World, instances: readonly Instance[], bones: ArrayLike<number>) {
    const count = instances.length;
    const list = Array.from(bones);
    const floats = list.length * POSE_STRIDE;
    const buffer = new ArrayBuffer(count * (8 * POSE_STRIDE + 8 + 4 * floats) + 4 * list.length);
    this.roots = new Float64Array(buffer, 0, count * POSE_STRIDE);
    const ids = new Int32Array(buffer, this.roots.byteLength, 2 * count);
    this.poses = new Float32Array(buffer, ids.byteOffset + ids.byteLength, count * floats);
    new Int32Array(buffer, this.poses.byteOffset + this.poses.byteLength).set(list);
    instances.forEach((instance, i) => {
      if (handleOf(instance, Instance) !== world.handle)
        throw new TasselError("invalid", `Instance ${String(i)} of the batch belongs to another world.`);
      const id = instance.id >> 2;
      ids.set(heap().i32.subarray(id, id + 2), 2 * i);
      this.roots.set(IDENTITY, i * POSE_STRIDE);
      const rest = instance.rig.restPose();
      list.forEach((bone, k) => {
        if (!Number.isInteger(bone) || bone < 0 || bone >= instance.rig.boneCount)
          throw new TasselError("not-found", `Instance ${String(i)} of the batch has no bone ${String(bone)}.`);
        this.poses.set(rest.subarray(bone * POSE_STRIDE, (bone + 1) * POSE_STRIDE), i * floats + k * POSE_STRIDE);
      });
    });
    this.#world = world;
    this.#count = count;
    this.#boneCount = list.length;
    this.#bytes = new Uint8Array(buffer);
    this.#idsAt = ids.byteOffset;
  }

  /**
   * Does `setRoot` and `setBones` for each instance, and passes over those that were disposed. If one's input is
   * refused, the others still get theirs before this throws.
   */
  send(): void {
    const { handle } = this.#world;
    const at = staging(this.#bytes.length);
    heap().u8.set(this.#bytes, at);
    const poses = at + this.poses.byteOffset;
    const bones = poses + this.poses.byteLength;
    const refused = wasm.tassel_js_send(handle, at + this.#idsAt, this.#count, at, bones, poses, this.#boneCount);
    if (refused >= 0) throw new TasselError("invalid", `Instance ${String(refused)} of the batch: ${BAD_BONES}.`);
  }
}
