// The inspector's page for a collider.
import { properties, type RigFileCollider, type Shape } from "tassel";
import { Vector3 } from "three";
import { addCollider, isLength } from "../project/additions.js";
import { TARGETS } from "../project/project.js";
import type { Studio } from "../studio.js";
import { button, capital, h } from "./dom.js";
import type { Form } from "./form.js";
import { boneChoices, propertyRow, scaled } from "./property-rows.js";

const FITTED_HELP = "Fitting again replaces this collider, with any change to it. Colliders that you add are kept.";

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
    const select = { kind: "collider", index } as const;
    studio.edit((rig) => addCollider(rig, shape, bone, unitOf(studio, bone), studio.cast), { select });
  };
  return h("div", "chips fill", ...shapes.map((shape) => button(capital(shape), () => add(shape))));
}

export function fillColliderForm(studio: Studio, form: Form, index: number): void {
  const first = studio.project.rig.colliders?.[index] as RigFileCollider;
  const collider = () => studio.project.rig.colliders?.[index] ?? first;
  const access = (name: string) => ({
    get: () => Reflect.get(collider(), name) as unknown,
    set: (value: unknown) =>
      studio.edit((rig) => Object.assign(rig.colliders?.[index] ?? {}, { [name]: value }), { gesture: name }),
  });
  const { scale } = studio.cast;
  const step = 10 ** Math.round(Math.log10((0.001 * scale) / unitOf(studio, studio.selectedBone)));
  const bones = boneChoices(studio, "Model space", "all");

  if (first.name?.startsWith("fit:")) form.append(h("p", "help", FITTED_HELP));
  form.section("Shape");
  for (const info of properties("collider", first.shape)) {
    if (studio.project.target === "vrm" && !TARGETS.vrm.holds(info) && access(info.name).get() === undefined) continue;
    const { get, set } = access(info.name);
    // Until a capsule is tapered, its tail's radius is its radius.
    const shown = info.name === "tailRadius" ? () => ((get() as number) >= 0 ? get() : collider().radius) : get;
    const options = { bones, step: info.name === "normal" ? 0.01 : step };
    propertyRow(form, isLength(info) ? scaled(info, scale) : info, { get: shown, set }, options);
  }

  form.section("Layers");
  form.text({
    label: "On layers",
    help: "Names, with commas between. Each chain chooses the layers that it collides with.",
    get: () => (collider().layers ?? ["default"]).join(", "),
    set: (text) => access("layers").set(text.split(",").flatMap((name) => name.trim() || [])),
  });
}
