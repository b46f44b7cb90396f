// The inspector's page for a collider.
import type { RigFileCollider, Shape, Vec3 } from "tassel";
import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { TARGETS } from "../project/project.js";
import { addCollider } from "../project/tuning.js";
import type { Studio } from "../studio.js";
import { button, capital, h } from "./dom.js";
import type { Form } from "./form.js";
import { boneChoices } from "./group-form.js";

/** Metres in one unit of a bone's space. */
function unitOf({ cast }: Studio, bone: number): number {
  return (bone >= 0 && Math.abs(cast.figure.nodes[bone].getWorldScale(new Vector3()).y)) || 1;
}

/** A button for each shape that the target allows, which adds one to the bone that `boneOf` gives. */
export function colliderButtons(studio: Studio, boneOf: () => number): HTMLElement {
  const { shapes, label } = TARGETS[studio.project.target];
  if (!shapes.length) return h("p", "help", `${label} has no colliders.`);
  const add = (shape: Shape) => {
    const [bone, index] = [boneOf(), studio.project.rig.colliders?.length ?? 0];
    const ref = bone < 0 ? undefined : studio.cast.skeleton.ref(bone);
    studio.edit((rig) => addCollider(rig, shape, ref, unitOf(studio, bone)), { select: { kind: "collider", index } });
  };
  return h("div", "chips fill", ...shapes.map((shape) => button(capital(shape), () => add(shape))));
}

export function fillColliderForm(studio: Studio, form: Form, index: number): void {
  const first = studio.project.rig.colliders?.[index] as RigFileCollider;
  const collider = () => studio.project.rig.colliders?.[index] ?? first;
  const key = <K extends keyof RigFileCollider, T extends RigFileCollider[K]>(name: K, fallback: T) => ({
    get: () => (collider()[name] ?? fallback) as T,
    set: (value: T) =>
      studio.edit((rig) => Object.assign(rig.colliders?.[index] ?? {}, { [name]: value }), { gesture: name }),
  });
  const vector = (name: "offset" | "tail" | "normal" | "halfExtents", fallback: Vec3 = [0, 0, 0]) =>
    key(name, fallback);
  const { shape } = collider();
  const step = 10 ** Math.round(Math.log10(0.001 / unitOf(studio, studio.selectedBone)));

  form.section("Place");
  form.choice(
    { label: "Bone", ...key<"bone", string | undefined>("bone", undefined) },
    boneChoices(studio, "Model space", "all"),
  );
  form.vector({
    label: "Offset",
    step,
    help: "In the bone's space. The arrows in the view move it too.",
    ...vector("offset"),
  });
  if (shape === "capsule") form.vector({ label: "Tail", step, help: "The capsule's other end.", ...vector("tail") });
  if (shape === "plane")
    form.vector({ label: "Normal", step: 0.01, help: "Toward the free side.", ...vector("normal", [0, 1, 0]) });

  if (shape !== "plane") form.section("Shape");
  if (shape === "box") {
    const rotation = key<"rotation", [number, number, number, number]>("rotation", [0, 0, 0, 1]);
    const get = () => {
      const { x, y, z } = new Euler().setFromQuaternion(new Quaternion(...rotation.get()));
      return [x, y, z].map((angle) => Number(MathUtils.radToDeg(angle).toFixed(2))) as Vec3;
    };
    const set = (degrees: Vec3) => {
      const { x, y, z, w } = new Quaternion().setFromEuler(new Euler(...(degrees.map(MathUtils.degToRad) as Vec3)));
      rotation.set([x, y, z, w]);
    };
    form.vector({ label: "Half extents", unit: "m", min: 0, max: 0.5, hardMax: 1000, ...vector("halfExtents") });
    form.vector({ label: "Rotation", unit: "degrees", step: 0.1, get, set });
  } else if (shape !== "plane") {
    form.slider({ label: "Radius", unit: "m", min: 0, max: 0.5, hardMax: 1000, ...key<"radius", number>("radius", 0) });
    form.toggle({ label: "Inside", help: "Keeps chains in, not out.", ...key<"inside", boolean>("inside", false) });
  }

  form.section("Layers");
  const layers = key<"layers", string[]>("layers", ["default"]);
  form.text({
    label: "On layers",
    help: "Names, with commas between. Each chain chooses the layers that it collides with.",
    get: () => layers.get().join(", "),
    set: (text) =>
      layers.set(
        text
          .split(",")
          .map((name) => name.trim())
          .filter(Boolean),
      ),
  });
}
