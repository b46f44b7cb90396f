import { BufferAttribute, BufferGeometry, Color, DynamicDrawUsage, LineBasicMaterial, LineSegments } from "three";
import { type DebugLines, Instance, LineKind, type Vec3 } from "../index.js";
import { Character } from "./character.js";
import type { Crowd } from "./crowd.js";

/** Draws simulated bones, node radii, colliders and contacts over the scene. Add it anywhere; it keeps itself current. */
export class PhysicsHelper extends LineSegments<BufferGeometry, LineBasicMaterial> {
  override readonly type = "PhysicsHelper";
  /** A character or crowd comes with its world's colliders. */
  target: Character | Crowd | Instance;
  /** {@link LineKind} bits. */
  kinds: number;
  readonly colors = {
    bone: new Color(0xffc94d),
    radius: new Color(0x7ddf8e),
    collider: new Color(0x58b7ff),
    contact: new Color(0xff5470),
  };

  constructor(target: Character | Crowd | Instance, kinds: number = LineKind.all) {
    const material = new LineBasicMaterial({
      vertexColors: true,
      depthTest: false,
      depthWrite: false,
      toneMapped: false,
      transparent: true,
    });
    super(new BufferGeometry(), material);
    this.target = target;
    this.kinds = kinds;
    this.frustumCulled = false;
    this.renderOrder = 999;
    this.#reserve(256);
    this.geometry.setDrawRange(0, 0);
  }

  /** three.js calls this before each render. */
  override updateMatrixWorld(): void {
    if (!this.visible) return;
    const { target } = this;
    const owner = target instanceof Character ? target.instance : target;
    const all = owner instanceof Instance ? [owner] : owner.characters.map(({ instance }) => instance);
    const instances = all.filter((instance) => !instance.disposed && instance.state !== "culled");
    // Lines are floats, so they are measured from somewhere near.
    const origin: Vec3 = instances.at(0)?.getRoot().position ?? [0, 0, 0];
    const batches = instances.map((instance) => instance.debugLines(this.kinds, origin));
    if (!(target instanceof Instance) && !owner.disposed && this.kinds & LineKind.collider) {
      batches.push((owner instanceof Instance ? owner.world : owner).debugLines(origin));
    }
    this.matrixWorld.makeTranslation(...origin);
    this.#fill(batches);
  }

  override raycast(): void {
    // An overlay must not get in the way of picking.
  }

  override dispose(): void {
    this.geometry.dispose();
    this.material.dispose();
  }

  #reserve(vertices: number): void {
    this.geometry.dispose();
    for (const name of ["position", "color"]) {
      this.geometry.setAttribute(
        name,
        new BufferAttribute(new Float32Array(3 * vertices), 3).setUsage(DynamicDrawUsage),
      );
    }
  }

  #fill(batches: readonly DebugLines[]): void {
    const vertices = batches.reduce((sum, { count }) => sum + 2 * count, 0);
    if (vertices > this.geometry.attributes.position.count) this.#reserve(2 * vertices);
    const { position, color } = this.geometry.attributes;
    const colors = new Map(
      Object.entries(this.colors).map(([kind, value]) => [LineKind[kind as "bone"] as number, value]),
    );
    let at = 0;
    for (const { positions, kinds } of batches) {
      position.array.set(positions, 3 * at);
      for (const kind of kinds) {
        const { r, g, b } = colors.get(kind) ?? this.colors.bone;
        color.setXYZ(at++, r, g, b);
        color.setXYZ(at++, r, g, b);
      }
    }
    position.needsUpdate = color.needsUpdate = true;
    this.geometry.setDrawRange(0, vertices);
  }
}
