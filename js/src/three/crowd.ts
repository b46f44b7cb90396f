import type { Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import {
  init,
  Model,
  Physics,
  type PhysicsFile,
  type Rig,
  TasselError,
  type UpdateStats,
  World,
  type WorldOptions,
} from "../index.js";
import { Character } from "./character.js";
import { documentOfGltf, documentOfObject } from "./skeleton.js";

export interface AttachOptions {
  /** A rig file, Decentraland metadata or a Townstead block. Default: the model's VRM springs or `springbone` names. */
  physics?: PhysicsFile;
  /** In place of `physics`: a rig to use, and perhaps share. Its bones are found by name. */
  rig?: Rig;
  /** The bytes that the glTF was loaded from. Decentraland metadata with several models needs them, for their hash. */
  bytes?: ArrayBuffer | ArrayBufferView;
  /** A clone of the glTF's scene, such as `SkeletonUtils.clone` makes, to move in its place. */
  object?: Object3D;
}

const DEFAULT_BUDGET_MILLISECONDS = 6;

function loadRig(document: () => object, { physics: file, bytes }: AttachOptions): { rig: Rig; warnings: string[] } {
  const model = Model.load(bytes ?? JSON.stringify(document()), { name: "the attached model" });
  let physics: Physics | undefined;
  try {
    const { boneCount } = model;
    physics = file === undefined ? Physics.fromModel(model) : Physics.load(model, file);
    if (model.boneCount !== boneCount) {
      const advice = "Load the model that `tassel convert --to glb` writes with this physics.";
      throw new TasselError(
        "unsupported",
        `This physics has \`segments\`, which adds bones that the loaded mesh lacks. ${advice}`,
      );
    }
    return { rig: physics.createRig(), warnings: physics.warnings };
  } finally {
    physics?.dispose();
    model.dispose();
  }
}

function attachTo(
  crowd: Crowd,
  source: GLTF | Object3D,
  options: AttachOptions,
  alone = false,
  drivenByVrm = false,
): Character {
  const gltf = "parser" in source ? source : undefined;
  const object = options.object ?? gltf?.scene ?? (source as Partial<Object3D>);
  if (!object.isObject3D)
    throw new TasselError("invalid", "Attach to what GLTFLoader gave you (for a VRM too), or to an Object3D.");
  const root = object as Object3D;
  const document = () => (gltf ? documentOfGltf(gltf) : documentOfObject(root));
  const { rig, warnings } = options.rig ? { rig: options.rig, warnings: [] } : loadRig(document, options);
  try {
    return new Character(crowd, { object: root, gltf, rig, warnings, alone, drivenByVrm });
  } finally {
    // Its instance keeps it for as long as it needs.
    if (!options.rig) rig.dispose();
  }
}

/** A world of three.js characters, which are stepped together. Call `await init()` before making one. */
export class Crowd extends World {
  /** @internal */
  readonly attached = new Set<Character>();

  /** `maxMillisecondsPerFrame` is 6 unless it is given. */
  constructor({ maxMillisecondsPerFrame = DEFAULT_BUDGET_MILLISECONDS, ...options }: WorldOptions = {}) {
    super({ ...options, maxMillisecondsPerFrame });
  }

  get characters(): Character[] {
    return [...this.attached];
  }

  /** As {@link attach}, in this world. */
  attach(source: GLTF | Object3D, options: AttachOptions = {}): Character {
    return attachTo(this, source, options);
  }

  /** Reads every character's pose, steps, and moves their bones. Call it once a frame, after the mixers. */
  override update(dt: number): UpdateStats {
    for (const character of this.attached) {
      if (character.instance.disposed) character.dispose();
      else character.link.send();
    }
    const stats = super.update(dt);
    for (const { link } of this.attached) link.receive();
    return stats;
  }

  /** Hands every character's bones back to three.js. */
  override dispose(): void {
    for (const character of this.attached) character.dispose();
    super.dispose();
  }
}

async function attachAlone(
  source: GLTF | Object3D,
  options: AttachOptions & WorldOptions,
  drivenByVrm: boolean,
): Promise<Character> {
  await init();
  const { physics, rig, bytes, object, ...worldOptions } = options;
  const crowd = new Crowd(worldOptions);
  try {
    return attachTo(crowd, source, { physics, rig, bytes, object }, true, drivenByVrm);
  } catch (error) {
    crowd.dispose();
    throw error;
  }
}

/**
 * Gives a loaded glTF or VRM, or any object with bones below it, secondary motion in a world of its own.
 * Then call `update(dt)` once a frame, after the mixer. three-vrm's own springs are turned off.
 */
export function attach(source: GLTF | Object3D, options: AttachOptions & WorldOptions = {}): Promise<Character> {
  return attachAlone(source, options, false);
}

/** Stands in for three-vrm's spring-bone manager: `vrm.update(dt)` steps Tassel, and nothing else need change. */
export async function replaceSpringBones(
  gltf: GLTF,
  options: Omit<AttachOptions, "object"> & WorldOptions = {},
): Promise<Character> {
  if (!(gltf as Partial<GLTF>).userData?.vrm) {
    throw new TasselError(
      "invalid",
      "replaceSpringBones takes the glTF that GLTFLoader gave with VRMLoaderPlugin. For other models, use attach.",
    );
  }
  return attachAlone(gltf, options, true);
}
