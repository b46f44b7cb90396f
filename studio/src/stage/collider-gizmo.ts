// The selected collider as a solid, with arrows to move it.
import type { RigFileCollider, Vec3 } from "tassel";
import {
  BoxGeometry,
  type BufferGeometry,
  type Camera,
  CapsuleGeometry,
  CircleGeometry,
  DoubleSide,
  Group,
  Mesh,
  MeshLambertMaterial,
  Object3D,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import type { Studio } from "../studio.js";

const UP = new Vector3(0, 1, 0);
const vector = (values: Vec3 = [0, 0, 0]) => new Vector3(...values);
const rounded = (point: Vector3) => point.toArray().map((value) => Number(value.toFixed(4))) as Vec3;

function geometryOf({ shape, radius = 0, halfExtents }: RigFileCollider, length: number): BufferGeometry {
  if (shape === "box") return new BoxGeometry(...vector(halfExtents).multiplyScalar(2));
  if (shape === "plane") return new CircleGeometry(0.6, 48).rotateX(-Math.PI / 2);
  if (shape === "sphere") return new SphereGeometry(radius, 32, 16);
  return new CapsuleGeometry(radius, length, 8, 24).translate(0, length / 2, 0);
}

export class ColliderGizmo extends Group {
  readonly controls: TransformControls;
  readonly #handle = new Object3D();
  readonly #solid: Mesh;
  #shape = "";

  constructor(
    readonly studio: Studio,
    camera: Camera,
    canvas: HTMLElement,
  ) {
    super();
    const look = { color: 0x58b7ff, opacity: 0.3, transparent: true, depthTest: false, side: DoubleSide };
    this.#solid = new Mesh(undefined, new MeshLambertMaterial(look));
    this.controls = new TransformControls(camera, canvas);
    this.controls.size = 0.7;
    this.controls.addEventListener("mouseDown", () => studio.setPlaying(false));
    this.controls.addEventListener("objectChange", () => this.#moved());
    // At once, or the arrows of the last selection could take a click before the next frame.
    studio.on(["selection"], () => this.controls.detach());
    this.add(this.#handle, this.#solid, this.controls.getHelper());
  }

  /** The selected collider, and the object whose space it is in. */
  get #selected(): [RigFileCollider, Object3D] | undefined {
    const { selection, project, cast, selectedBone } = this.studio;
    const collider = selection?.kind === "collider" ? project.rig.colliders?.[selection.index] : undefined;
    const space = collider?.bone === undefined ? cast.root : cast.figure.nodes[selectedBone];
    return collider && space && [collider, space];
  }

  update(): void {
    const selected = this.#selected;
    this.#solid.visible = selected !== undefined;
    if (!selected) return void (this.controls.object && this.controls.detach());
    const [collider, space] = selected;
    const start = space.localToWorld(vector(collider.offset));
    const axis = space.localToWorld(vector(collider.tail ?? collider.offset)).sub(start);
    const shape = JSON.stringify([collider.shape, collider.radius, collider.halfExtents, axis.length().toFixed(4)]);
    if (shape !== this.#shape) {
      this.#solid.geometry.dispose();
      this.#solid.geometry = geometryOf(collider, axis.length());
      this.#shape = shape;
    }
    if (collider.shape === "plane")
      axis.copy(vector(collider.normal ?? [0, 1, 0])).transformDirection(space.matrixWorld);
    const { position, quaternion } = this.#solid;
    position.copy(start);
    if (collider.shape === "box")
      space.getWorldQuaternion(quaternion).multiply(new Quaternion(...(collider.rotation ?? [])));
    else quaternion.setFromUnitVectors(UP, axis.lengthSq() ? axis.normalize() : UP);
    if (!this.controls.dragging) this.#handle.position.copy(start);
    if (!this.controls.object) this.controls.attach(this.#handle);
  }

  #moved(): void {
    const [[collider, space] = [], index] = [this.#selected, this.studio.selection?.index];
    if (!collider || !space || index === undefined) return;
    const offset = space.worldToLocal(this.#handle.position.clone());
    const tail = collider.tail && rounded(vector(collider.tail).sub(vector(collider.offset)).add(offset));
    this.studio.edit((rig) => Object.assign(rig.colliders?.[index] ?? {}, { offset: rounded(offset), tail }), {
      gesture: "gizmo",
    });
  }
}
