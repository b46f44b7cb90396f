import { TasselError } from "../error.js";
import * as abi from "../wasm/abi.js";
import { call, create } from "../wasm/call.js";
import { get, i32, put, readArray } from "../wasm/codec.js";
import { wasm } from "../wasm/module.js";
import { Resource } from "../wasm/resource.js";
import { putString, reserve, scoped } from "../wasm/scratch.js";
import type { BoneDef, BoneRef, ChainDef, GroupDef, Layers, RigDef, Settings } from "./definitions.js";
import { type BoneInfo, NO_ROTATION, ONE, type Pose, ZERO } from "./geometry.js";
import { DEFAULT_LAYERS, maskOf } from "./layers.js";
import { nativeVerlet, type Solver, SOLVERS } from "./params.js";

export interface GroupInfo {
  name: string;
  solver: Solver;
  /** Parents first, root and end bones included. */
  bones: number[];
  /** How many are simulated. */
  jointCount: number;
  /** Steps a second. */
  rate: number;
}

/** What a rig has for the `settings` that it leaves out. */
export function defaultSettings(): Required<Settings> {
  return scoped(() => get(abi.settings, wasm.tassel_default_settings));
}

function expectLength(list: ArrayLike<unknown> | undefined, other: ArrayLike<unknown> | undefined, message: string) {
  if (list && list.length !== other?.length) throw new TasselError("invalid", message);
}

/** A rig file has parameters beside `root`, and C has them under the model's name. */
function expectNoLooseParams(group: { solver: Solver }): void {
  const solver = abi.solver.valueOf(group.solver, "A group's solver");
  const loose = Object.keys(group).find(
    (key) => SOLVERS.includes(key as Solver) || wasm.tassel_param_find(solver, putString(key)),
  );
  if (loose) throw new TasselError("invalid", `A group has no field "${loose}". Its parameters go in \`params\`.`);
}

/** Gives a function from a name to the index of the first bone that has it. */
function boneFinder(bones: readonly BoneDef[]): (ref: BoneRef | undefined) => number | undefined {
  const indices = new Map<string | undefined, number>();
  bones.forEach(({ name }, index) => indices.set(name, indices.get(name) ?? index));
  return (ref) => {
    if (typeof ref !== "string") return ref;
    const index = indices.get(ref);
    if (index === undefined) throw new TasselError("not-found", `There is no bone named "${ref}".`);
    return index;
  };
}

/** @internal In the C struct's shape. */
export function nativeBones(bones: readonly BoneDef[], bone = boneFinder(bones)): object[] {
  return bones.map((def) => ({
    ...def,
    parent: bone(def.parent) ?? abi.NO_BONE,
    rest: { translation: ZERO, rotation: NO_ROTATION, scale: ONE, ...def.rest },
  }));
}

/** Turns names into the indices and bits that C takes. */
function nativeRig({ bones = [], groups = [], colliders = [], ...rest }: Partial<RigDef>): object {
  const bone = boneFinder(bones);
  const layerNames: string[] = [];
  const bit = (name: string) => 1 << (layerNames.includes(name) ? layerNames.indexOf(name) : layerNames.push(name) - 1);

  const nativeGroup = ({ params, ...group }: GroupDef) => {
    expectNoLooseParams(group);
    const native: Record<string, unknown> = { ...group };
    for (const key of ["root", "center", "bearer"]) native[key] = bone(native[key] as BoneRef | undefined);
    for (const key of ["bones", "ignored"]) native[key] = (native[key] as BoneRef[] | undefined)?.map(bone);
    native.collisionLayers = maskOf((native.collisionLayers as Layers | undefined) ?? 0, bit);
    native[group.solver] = group.solver === "verlet" ? nativeVerlet(params) : params;
    const joints = native.jointParams as object[] | undefined;
    expectLength(
      joints,
      native.bones as number[] | undefined,
      "A group's jointParams must have one entry for each of its bones.",
    );
    native.jointParams = joints?.map((joint) => ({ ...params, ...joint }));
    return native;
  };

  return {
    bones: nativeBones(bones, bone),
    colliders: colliders.map((def) => ({
      ...def,
      bone: bone(def.bone),
      layers: maskOf(def.layers ?? DEFAULT_LAYERS, bit),
    })),
    groups: groups.map(nativeGroup),
    layerNames,
    ...rest,
  };
}

function boneList(rig: number, list: (rig: number, count: number) => number): readonly number[] {
  return scoped(() => {
    const count = reserve(i32.size);
    return Object.freeze(readArray(i32, list(rig, count), i32.read(count)));
  });
}

/** @internal */
export function readBones(count: number, read: (result: number, index: number) => void): BoneInfo[] {
  return scoped(() => {
    const result = reserve(abi.bone.size);
    return Array.from({ length: count }, (_, index) => {
      read(result, index);
      return abi.bone.read(result);
    });
  });
}

/** @internal */
export function restPoseOf(bones: readonly BoneInfo[]): Pose {
  return new Float32Array(bones.flatMap(({ rest }) => [...rest.translation, ...rest.rotation, ...rest.scale]));
}

/**
 * A skeleton and what swings on it. It never changes, and any number of instances share it. Once disposed it makes no
 * more instances, but can be read for as long as it has any.
 */
export class Rig extends Resource {
  readonly boneCount: number;
  readonly groups: readonly GroupInfo[];
  /**
   * The bones to send: those that groups and colliders hang from, and their ancestors, parents first. A `spring` or
   * `whip` bone needs sending as well if a clip moves it.
   */
  readonly inputBones: readonly number[];
  /** The bones to read back: those whose rotation (`verlet`: and translation) is simulated. */
  readonly outputBones: readonly number[];
  #bones?: BoneInfo[];

  private constructor(handle: number) {
    super("Rig", handle, wasm.tassel_rig_destroy);
    this.boneCount = wasm.tassel_rig_bone_count(handle);
    this.inputBones = boneList(handle, wasm.tassel_rig_input_bones);
    this.outputBones = boneList(handle, wasm.tassel_rig_output_bones);
    this.groups = Array.from({ length: wasm.tassel_rig_group_count(handle) }, (_, index) =>
      scoped(() =>
        get(abi.groupInfo, (info) => {
          call((error) => wasm.tassel_rig_group(handle, index, info, error));
        }),
      ),
    );
  }

  /** @internal Takes over the C rig that `make` gives. */
  static from(make: (error: number) => number): Rig {
    return new Rig(create(make));
  }

  static create(def: RigDef): Rig {
    return Rig.from((error) => wasm.tassel_rig_create(put(abi.rigDef, nativeRig(def), "rig"), error));
  }

  /** A rope, a blade of grass or any other `verlet` tree, from its points alone. */
  static createChain(def: ChainDef): Rig {
    expectLength(def.parents, def.points, "A chain's parents must have one entry for each of its points.");
    const native = { ...def, params: nativeVerlet(def.params), pointCount: def.points.length };
    return Rig.from((error) => wasm.tassel_rig_create_chain(put(abi.chainDef, native, "chain"), error));
  }

  get bones(): readonly BoneInfo[] {
    const handle = this.retainedHandle;
    return (this.#bones ??= readBones(this.boneCount, (result, index) => {
      wasm.tassel_rig_bone(result, handle, index);
    }));
  }

  /** A new array, with every bone at rest. */
  restPose(): Pose {
    return restPoseOf(this.bones);
  }

  /** The index of the bone with this name, or -1. */
  findBone(name: string): number {
    return scoped(() => wasm.tassel_rig_find_bone(this.retainedHandle, putString(name)));
  }

  /** The index of the group with this name, or -1. */
  findGroup(name: string): number {
    return scoped(() => wasm.tassel_rig_find_group(this.retainedHandle, putString(name)));
  }

  /** The mask of these layers of the rig. */
  layerMask(layers: Layers): number {
    return maskOf(layers, (name) => {
      const bit = scoped(() => wasm.tassel_rig_layer(this.retainedHandle, putString(name)));
      if (bit) return bit;
      const advice = "It has only the layers that its colliders and groups named when it was made.";
      throw new TasselError("not-found", `The rig has no layer named "${name}". ${advice}`);
    });
  }
}
