import { type Object3D, Quaternion, Vector3 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { type Instance, type Rig, TasselError, type UpdateStats, type WarmOptions } from "../index.js";
import type { GroupRef, Layers, Vec3 } from "../index.js";
import type { Crowd } from "./crowd.js";
import { Link } from "./link.js";
import type { Lease } from "./physics.js";
import { checkObjects, objectsByName, objectsOfGltf } from "./skeleton.js";
import type { Takeover, VrmOptions } from "./vrm.js";

const point = new Vector3();
const turn = new Quaternion();

function worldPoint(object: Object3D, offset: Vec3): Vector3 {
  object.updateWorldMatrix(true, false);
  return point.fromArray(offset).applyMatrix4(object.matrixWorld);
}

/** @internal */
export interface Attachment {
  object: Object3D;
  gltf: GLTF | undefined;
  lease: Lease;
  /** The crowd was made for this character alone. */
  alone: boolean;
  /** The VRM whose own springs it replaces. */
  vrm: VrmOptions | undefined;
}

/**
 * A three.js object with secondary motion.
 *
 * A bone's `position`, `quaternion` and `scale` stay the animated pose, for clips and your code to set. The simulated
 * pose goes to its `matrix`, where skinning, children, `getWorldPosition` and `getWorldQuaternion` find it.
 */
export class Character {
  /** Its world matrix is the instance's root. */
  readonly object: Object3D;
  /** For parameters, weights and forces. Its root, pose and rig are the character's to set. */
  readonly instance: Instance;
  /** For wind, colliders and culling. */
  readonly world: Crowd;
  /** What was odd about its physics. */
  readonly warnings: readonly string[];
  /** @internal */
  link: Link;
  #bones: readonly (Object3D | undefined)[];
  readonly #gltf: GLTF | undefined;
  readonly #lease: Lease;
  readonly #alone: boolean;
  readonly #takeover: Takeover | undefined;
  /** Bones that hold a pin or an item, which the rig may not need. */
  readonly #holders = new Set<Object3D>();
  readonly #worldPins = new Map<string, { to: Object3D; offset: Vec3 }>();
  #platform: { object: Object3D; inertia: number } | undefined;

  /** @internal */
  static from(world: Crowd, attachment: Attachment): Character {
    const character = new Character(world, attachment);
    character.#takeover?.start();
    return character;
  }

  private constructor(world: Crowd, { object, gltf, lease, alone, vrm }: Attachment) {
    this.object = object;
    this.world = world;
    this.warnings = lease.warnings;
    this.#lease = lease;
    this.#gltf = gltf;
    this.#alone = alone;
    this.#bones = vrm?.made?.bones.objects ?? this.#match(lease.rig);
    this.instance = world.createInstance(lease.rig);
    this.#takeover = vrm && world.means.Takeover && new world.means.Takeover(this, vrm);
    this.link = new Link(this.instance, object, this.#bones);
    world.attached.add(this);
  }

  /** The object for each bone of its rig. */
  get bones(): readonly (Object3D | undefined)[] {
    return this.#bones;
  }

  /** Call it once a frame, after the mixer and after `vrm.update`. In a {@link Crowd}, update the crowd instead. */
  update(dt: number): UpdateStats {
    if (!this.#alone)
      throw new TasselError("invalid", "This character is in a Crowd. Call crowd.update(dt) once for all of them.");
    return this.world.update(dt);
  }

  /** Call it when the object was put somewhere else, so that the jump is not taken for motion. */
  teleport(): void {
    this.instance.teleport();
  }

  /** Rides an object that moves, and feels only `inertia` (0 to 1) of its motion. `null` steps off. */
  ride(platform: Object3D | null, inertia = 0): void {
    if (platform !== this.#platform?.object) this.instance.setPlatform(null);
    this.#platform = platform ? { object: platform, inertia } : undefined;
    this.#sendPlatform();
  }

  /** Holds a simulated bone at `offset` in the space of any object: one of its own bones, or another in the scene. */
  pin(bone: string, to: Object3D, offset: Vec3 = [0, 0, 0]): void {
    const own = this.#bones.includes(to);
    if (own) this.instance.pin(bone, this.#watch(to), offset);
    else this.instance.pinAt(bone, worldPoint(to, offset));
    if (own) this.#worldPins.delete(bone);
    else this.#worldPins.set(bone, { to, offset });
  }

  unpin(bone: string): void {
    this.#worldPins.delete(bone);
    this.instance.unpin(bone);
  }

  /** Starts afresh from the way its bones are posed now. Call it before the clip that keys them is stopped. */
  handOver(group?: GroupRef): void {
    this.link.send(true);
    this.instance.handOver(group);
  }

  /** Makes an item of the same crowd hit this character's colliders. Put its object directly below a bone first. */
  wear(item: Character, layers?: Layers): void {
    const { parent, position, quaternion, scale } = item.object;
    if (!parent || !this.#bones.includes(parent))
      throw new TasselError("invalid", "Add the item's object to one of the wearer's bones first.");
    const offset = { translation: position.toArray(), rotation: quaternion.toArray(), scale: scale.toArray() };
    item.instance.attachTo(this.instance, this.#watch(parent), { offset, layers });
  }

  /** @internal */
  send(): void {
    this.link.send(this.#holders.size > 0); // what it wears may be running though it is culled
    this.#sendPlatform();
    if (!this.#worldPins.size) return;
    for (const [bone, { to, offset }] of this.#worldPins) this.instance.pinAt(bone, worldPoint(to, offset));
  }

  /** Back to the animated pose with no velocity, as of the next update. */
  reset(): void {
    this.instance.reset();
  }

  /** Settles it where it stands now; the result shows with the next update. True if it came to rest in time. */
  warm(options?: WarmOptions): boolean {
    this.link.send(true);
    return this.instance.warm(options);
  }

  /** Swaps to another rig for the same object. A group of the same name and length goes on moving. */
  setRig(rig: Rig): void {
    this.useRig(rig, this.#match(rig));
  }

  /** @internal */
  useRig(rig: Rig, bones: readonly (Object3D | undefined)[]): void {
    this.instance.reregister(rig);
    this.#bones = bones;
    for (const bone of this.#worldPins.keys())
      if (!rig.groups.some((group) => Array.from(group.bones).some((index) => rig.bones[index].name === bone)))
        this.#worldPins.delete(bone);
    this.#relink();
  }

  /** Hands the bones back to three.js, and to three-vrm if it had them. */
  dispose(): void {
    if (!this.world.attached.delete(this)) return;
    this.link.end();
    this.#takeover?.end();
    this.instance.dispose();
    this.#lease.release?.();
    if (this.#alone) this.world.dispose();
  }

  #relink(): void {
    const holders = [...this.#holders].map((bone) => this.#bones.indexOf(bone));
    const old = this.link;
    old.release(); // the new link must see which bones their owner drives by matrix
    this.link = new Link(this.instance, this.object, this.#bones, holders);
    old.end(this.link);
  }

  /** Gives its index. */
  #watch(bone: Object3D): number {
    if (!this.#holders.has(bone)) {
      this.#holders.add(bone);
      this.#relink();
    }
    return this.#bones.indexOf(bone);
  }

  #sendPlatform(): void {
    if (!this.#platform) return;
    const { object, inertia } = this.#platform;
    const place = { position: object.getWorldPosition(point), rotation: object.getWorldQuaternion(turn) };
    this.instance.setPlatform(place, inertia);
  }

  #match(rig: Rig): readonly (Object3D | undefined)[] {
    const nodes = (this.#gltf?.parser.json as { nodes?: { name?: string }[] } | undefined)?.nodes;
    const sameNodes =
      nodes?.length === rig.boneCount && nodes.every(({ name }, i) => !name || name === rig.bones[i].name);
    const bones = this.#gltf && sameNodes ? objectsOfGltf(this.#gltf, this.object) : objectsByName(rig, this.object);
    checkObjects(rig, this.object, bones);
    return bones;
  }
}
