// A rig file (*.tassel.json) as an object. schema/ holds its JSON Schema.
import type { Direction, Settings, Shape } from "../runtime/definitions.js";
import type { Quat, Vec3 } from "../runtime/geometry.js";
import type { Limit, VerletParams } from "../runtime/params.js";

export interface RigFileCollider {
  shape: Shape;
  name?: string;
  /** Default: the model's own space. Of two bones with one name, "Name#12" is node 12. */
  bone?: string;
  offset?: Vec3;
  tail?: Vec3;
  radius?: number;
  normal?: Vec3;
  halfExtents?: Vec3;
  rotation?: Quat;
  inside?: boolean;
  /** Default ["default"]. */
  layers?: string[];
}

interface GroupBase {
  name?: string;
  root?: string;
  ignoreList?: string[];
  weight?: number;
}

interface Colliding {
  collisionLayers?: string[];
  /** Names or indices of colliders that it hits whatever their layers. */
  colliders?: (string | number)[];
}

export interface RigFileSpringParams {
  stiffness?: number;
  gravityPower?: number;
  gravityDir?: Vec3;
  drag?: number;
  hitRadius?: number;
  limit?: Limit;
}

export interface RigFileSpringGroup extends GroupBase, Colliding, RigFileSpringParams {
  model: "spring";
  /** In place of `root`: one chain, from root to tip. */
  bones?: string[];
  /** In place of `root`: a chain whose joints have parameters of their own. */
  joints?: (RigFileSpringParams & { bone: string })[];
  center?: string;
  leafTail?: number;
  minBoneLength?: number;
}

export interface RigFileWhipGroup extends GroupBase {
  model: "whip";
  bones?: string[];
  bearer?: string;
  stiffness?: number;
  damping?: number;
  gravity?: number;
  max_angle?: number;
  sway?: number;
  follow?: number;
  droop_angle?: number;
  sway_speed?: number;
  snap?: number;
  /** The parameter table calls these "response_vertical" and so on. */
  response?: { vertical?: number; forward?: number; lateral?: number; turn?: number };
  /** Cuts a single bone into 2 to 8. */
  segments?: number;
  axis?: "auto" | "x" | "y" | "z";
  direction?: Direction;
  placement?: Quat;
  anchorIndex?: number;
  chainIndex?: number;
}

export interface RigFileVerletParams extends VerletParams {
  constantAcceleration?: Vec3;
}

export interface RigFileVerletGroup extends GroupBase, Colliding, RigFileVerletParams {
  model: "verlet";
  sharedSettings?: string;
  /** The 2D form. */
  plane?: "xy";
  aimRoot?: boolean;
}

export type RigFileGroup = RigFileSpringGroup | RigFileWhipGroup | RigFileVerletGroup;

export interface RigFile {
  $schema?: string;
  version: 1;
  front?: Vec3;
  settings?: Settings;
  layers?: string[];
  sharedSettings?: Record<string, RigFileVerletParams>;
  colliders?: RigFileCollider[];
  groups: RigFileGroup[];
}
