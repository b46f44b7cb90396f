// The inspector's page for a chain.
import {
  editPhysics,
  type Limit,
  parameters,
  presets,
  type RigFile,
  type RigFileGroup,
  type RigFileSpringGroup,
} from "tassel";
import { TARGETS } from "../project/project.js";
import { getParam, setParam } from "../project/tuning.js";
import type { Studio } from "../studio.js";
import { button, capital, h } from "./dom.js";
import type { Form } from "./form.js";
import { parameterRow } from "./parameter-rows.js";

/** The bones for a dropdown, after a first entry for none. */
export function boneChoices(studio: Studio, none: string, swinging: "all" | "still"): [string | undefined, string][] {
  const { skeleton } = studio.cast;
  const hidden = new Set(swinging === "all" ? [] : studio.simulation.instance.rig.outputBones);
  const refs = [...skeleton.bones.keys()].filter((bone) => !hidden.has(bone)).map((bone) => skeleton.ref(bone));
  return [[undefined, none], ...refs.map((ref): [string, string] => [ref, ref])];
}

class GroupForm {
  #joint: number | undefined;
  #group!: RigFileGroup;

  constructor(
    readonly studio: Studio,
    readonly form: Form,
    readonly index: number,
  ) {}

  /** A field reads once more as it loses the focus, which may be after its group has gone. */
  get group(): RigFileGroup {
    return (this.#group = this.studio.project.rig.groups[this.index] ?? this.#group);
  }

  edit(change: (group: RigFileGroup) => void, gesture?: string): void {
    this.studio.edit((rig) => change(rig.groups[this.index]), { gesture });
  }

  /** Reads and writes one of the group's keys. */
  key<T>(key: string, fallback: T) {
    return {
      get: () => (Reflect.get(this.group, key) as T | undefined) ?? fallback,
      set: (value: T) =>
        this.edit((group) => Reflect.set(group, key, value), typeof value === "number" ? key : undefined),
    };
  }

  presets(): void {
    const apply = (preset: string) =>
      this.edit((group) => {
        const alone = { version: 1, groups: [{ ...group, colliders: undefined }] };
        const [tuned] = (JSON.parse(editPhysics(this.studio.cast.model, alone, { preset }).text) as RigFile).groups;
        Object.assign(group, tuned);
      });
    const chips = presets().map(({ name, help }) =>
      Object.assign(
        button(capital(name.replace("-", " ")), () => apply(name)),
        { title: help },
      ),
    );
    this.form.section("Presets");
    this.form.append(h("div", "chips", ...chips));
  }

  parameters(): void {
    const { form, group } = this;
    form.section("Motion");
    if (group.model === "spring" && group.joints) {
      const help = "Each joint may have values of its own. With all chosen, the first one's are shown.";
      const set = (joint?: number) => ((this.#joint = joint), form.refresh());
      const joints = group.joints.map(({ bone }, index) => [index, bone] as const);
      form.choice({ label: "Joint", help, get: () => this.#joint, set }, [[undefined, "All joints"], ...joints]);
    }
    const collides = TARGETS[this.studio.project.target].shapes.length > 0;
    for (const info of parameters(group.model).filter(({ name }) => collides || name !== "hitRadius")) {
      const get = () => getParam(this.group, info, this.#joint);
      parameterRow(form, info, get, (value) =>
        this.edit((edited) => setParam(edited, info.name, value, this.#joint), info.name),
      );
    }
  }

  chain(): void {
    const { form, studio, group } = this;
    const { target } = studio.project;
    form.section("Chain");
    if (group.model === "spring") {
      const help = "This bone's own movement causes no swing.";
      form.choice(
        { label: "Center", help, ...this.key<string | undefined>("center", undefined) },
        boneChoices(studio, "None", "still"),
      );
      if (target !== "dcl") this.#limit();
    } else if (group.model === "whip") {
      const bearer = {
        label: "Bearer",
        help: "The bone whose motion drives it.",
        ...this.key<string | undefined>("bearer", undefined),
      };
      if (target === "rig") form.choice(bearer, boneChoices(studio, "Automatic", "still"));
      const segments = {
        label: "Segments",
        help: "Cuts a single bone, so that it bends.",
        ...this.key<number | undefined>("segments", undefined),
      };
      const counts = [2, 3, 4, 5, 6, 7, 8].map((count) => [count, String(count)] as const);
      // A Townstead definition comes with its bones already cut.
      if (group.bones?.length === 1 && studio.cast.model.format !== "townstead")
        form.choice(segments, [[undefined, "Uncut"], ...counts]);
    } else {
      form.toggle({
        label: "Aim root",
        help: "A root with one child turns to aim at it.",
        ...this.key("aimRoot", false),
      });
      const plane = this.key<string | undefined>("plane", undefined);
      form.toggle({
        label: "2D",
        help: "Moves in the XY plane only.",
        get: () => !!plane.get(),
        set: (on) => plane.set(on ? "xy" : undefined),
      });
    }
    if (target === "rig")
      form.slider({
        label: "Weight",
        help: "0 is the animated pose, 1 the simulated one.",
        min: 0,
        max: 1,
        ...this.key("weight", 1),
      });
  }

  layers(): void {
    const { form, group } = this;
    const names = new Set(this.studio.project.rig.colliders?.flatMap(({ layers }) => layers ?? ["default"]));
    const direct = group.model === "whip" ? 0 : (group.colliders?.length ?? 0);
    if (group.model === "whip" || names.size + direct === 0) return;
    form.section("Collides with");
    const layers = this.key<string[]>("collisionLayers", []);
    for (const label of names) {
      const set = (on: boolean) =>
        layers.set([...layers.get().filter((name) => name !== label), ...(on ? [label] : [])]);
      form.toggle({ label, get: () => layers.get().includes(label), set });
    }
    if (direct) form.append(h("p", "help", `Whatever their layers, it hits ${direct} of the colliders.`));
  }

  #limit(): void {
    const get = (): Limit => {
      const { joints, limit } = this.group as RigFileSpringGroup;
      return joints?.[this.#joint ?? 0].limit ?? limit ?? { type: "none" };
    };
    const set = (change: Partial<Limit>) => {
      const limit = { angle: 45, ...get(), ...change };
      this.edit((group) => setParam(group, "limit", limit as never, this.#joint), Object.keys(change)[0]);
    };
    const types = (["none", "cone", "hinge", "spherical"] as const).map((type) => [type, capital(type)] as const);
    this.form.choice({ label: "Limit", get: () => get().type, set: (type) => set({ type }) }, types);
    const degrees = { unit: "degrees", min: 0 };
    const angle = this.form.slider({
      ...degrees,
      label: "Limit angle",
      max: 180,
      get: () => get().angle ?? 180,
      set: (angle) => set({ angle }),
    });
    const yaw = this.form.slider({
      ...degrees,
      label: "Limit yaw",
      max: 90,
      get: () => get().yaw ?? 90,
      set: (yaw) => set({ yaw }),
    });
    this.form.append(h("div", {}, angle, yaw), () => {
      angle.hidden = get().type === "none";
      yaw.hidden = get().type !== "spherical";
    });
  }
}

export function fillGroupForm(studio: Studio, form: Form, index: number): void {
  const page = new GroupForm(studio, form, index);
  if (!studio.running(index))
    form.append(h("p", "notice", "This model lacks the chain's bones. Its tuning is kept in case they come back."));
  else if (page.group.model === "spring") page.presets();
  page.parameters();
  page.chain();
  page.layers();
}
