// Rigs as plain objects. What is left out takes the C library's default.
import type { QuatLike, TransformLike, Vec3Like } from "./geometry.js";
import type { SpringParams, VerletParams, WhipParams } from "./params.js";

/** A bone's name or index. */
export type BoneRef = string | number;

/** Layer names, or a mask with one bit for each layer. Keep to one of the two: a name may be given any bit. */
export type Layers = readonly string[] | number;

export type Shape = "sphere" | "capsule" | "plane" | "box";

/** The way a `whip` chain points. */
export type Direction = "auto" | "back" | "forward" | "down" | "up" | "left" | "right";

export interface BoneDef {
  name?: string;
  /** Default: none. Bones may come in any order. */
  parent?: BoneRef;
  rest?: TransformLike;
}

/** Offsets are in the bone's space. Radii and half extents are metres, scaled by the instance alone. */
export interface ColliderDef {
  shape: Shape;
  /** Default: the instance's own space. */
  bone?: BoneRef;
  /** The centre, the capsule's first end, or a point on the plane. */
  offset?: Vec3Like;
  /** The capsule's other end. */
  tail?: Vec3Like;
  radius?: number;
  /** A plane's; default +Y. */
  normal?: Vec3Like;
  /** A box's. */
  halfExtents?: Vec3Like;
  /** A box's. */
  rotation?: QuatLike;
  /** A sphere or capsule keeps nodes in, not out. */
  inside?: boolean;
  /** Default ["default"], as in a rig file. */
  layers?: Layers;
}

interface GroupBase {
  /** Default: its first bone's name. */
  name?: string;
  /** Takes this bone and all below it (`whip`: first children only). */
  root?: BoneRef;
  /** With `root`: bones left out, with all below them. */
  ignored?: readonly BoneRef[];
  /** 0 animated, 1 simulated (default). */
  weight?: number;
}

interface Colliding {
  /** The layers it hits; default none. */
  collisionLayers?: Layers;
  /** Indices of rig colliders that it hits first, whatever their layers. */
  colliders?: readonly number[];
}

export interface SpringGroupDef extends GroupBase, Colliding {
  solver: "spring";
  /** In place of `root`: one chain from root to tip, which may skip bones. */
  bones?: readonly BoneRef[];
  params?: SpringParams;
  /** One for each of `bones`, over `params`. */
  jointParams?: readonly SpringParams[];
  /** Inertia is measured in this bone's space. */
  center?: BoneRef;
  /** Above 0, a last bone swings too, with a tail this long. */
  leafTail?: number;
  /** A shorter bone never turns. */
  minBoneLength?: number;
}

export interface WhipGroupDef extends GroupBase {
  solver: "whip";
  /** In place of `root`: one chain from root to tip. */
  bones?: readonly BoneRef[];
  params?: WhipParams;
  /** The bone whose motion drives it; default: the instance's root. */
  bearer?: BoneRef;
  /** The way it points; default: from its first bone to the next. */
  direction?: Direction;
  /** How its geometry was turned from the way it was authored. */
  placement?: QuatLike;
  /** These two set the phase of its sway. */
  anchorIndex?: number;
  chainIndex?: number;
}

interface TreeOptions {
  params?: VerletParams;
  /** A name for `World.shareSettings`. */
  sharedSettings?: string;
  /** The 2D form, in the world's XY plane. */
  planar?: boolean;
  /** A root with one child turns to aim at it. */
  aimRoot?: boolean;
}

export interface VerletGroupDef extends GroupBase, Colliding, TreeOptions {
  solver: "verlet";
}

/** One chain or tree. */
export type GroupDef = SpringGroupDef | WhipGroupDef | VerletGroupDef;

export interface Settings {
  /** Settle on an instance's first update; default true. */
  prewarm?: boolean;
  /** At most this long; default 10. */
  prewarmSeconds?: number;
  /** A longer frame skips its earliest steps; default 120. */
  maxStepsPerFrame?: number;
  /** m/s: a faster move is a teleport; default 80, 0 is off. */
  teleportSpeed?: number;
}

export interface RigDef {
  bones: readonly BoneDef[];
  groups?: readonly GroupDef[];
  /** A named layer also meets the world's layer of that name. */
  colliders?: readonly ColliderDef[];
  /** The way the model faces at rest; default +Z. */
  front?: Vec3Like;
  settings?: Settings;
}

/** A `verlet` tree with no skeleton. Point 0 is its root, and bone i of the rig is point i. */
export interface ChainDef extends TreeOptions {
  /** At rest, in the instance's space. */
  points: readonly Vec3Like[];
  /** Default: each point hangs from the one before. */
  parents?: readonly number[];
  /** A mask from `World.layerMask`. */
  collisionLayers?: number;
  settings?: Settings;
}
