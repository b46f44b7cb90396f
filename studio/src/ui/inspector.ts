// The right-hand panel: whatever is selected.
import type { Solver } from "tassel";
import { addGroup, clothRoots } from "../project/additions.js";
import { TARGETS } from "../project/project.js";
import { colliderName, groupName, keepColliders } from "../project/tuning.js";
import type { Selection, Studio } from "../studio.js";
import { colliderButtons, fillColliderForm } from "./collider-form.js";
import { button, capital, h, iconButton, keepingFocus, plural } from "./dom.js";
import { Form } from "./form.js";
import { fillGroupForm } from "./group-form.js";
import { pinsOf } from "./pin-rows.js";

const SOLVER_HELP: Record<Solver, string> = {
  spring: "Hair and earrings, as in VRM and Decentraland",
  whip: "Tails and ears with idle sway, as in Townstead",
  verlet: "Ropes and grass, in real units",
  cloth: "Skirts and capes: this chain and its neighbours as one surface",
};

const BY_NAME_HELP =
  "Decentraland finds chains by name. Put “springbone” in each bone's name and export again, or choose another target.";

const SET_UP_HELP =
  "Press Set up, or click the part that should swing. For a wearable, drop in its body first, so that it keeps clear of that.";

const card = (dot: string, title: string, help: string, onclick: () => void) =>
  h("button", { className: "entry card", onclick }, h("b", {}, h("i", `dot ${dot}`), title), h("small", {}, help));

function fillBoneForm(studio: Studio, form: Form, { index: bone, point }: Selection): void {
  const { newGroups } = TARGETS[studio.project.target];
  const owner = studio.groupOf(bone);
  if (point && studio.canSetUp) {
    form.section("The part that you clicked");
    form.append(card("plain", "Make it swing", "Gives it bones and weights", () => void studio.jobs.setUp(point)));
  }
  form.section(owner < 0 ? "Start a chain here" : "Chain");
  if (owner >= 0) {
    const show = () => studio.select({ kind: "group", index: owner });
    form.append(h("div", "chips", button(`Tune ${groupName(studio.project.rig.groups[owner])}`, show, "name")));
  } else if (!newGroups.length) {
    form.append(h("p", "help", BY_NAME_HELP));
  }
  for (const solver of owner < 0 ? newGroups : []) {
    if (solver === "cloth" && clothRoots(studio.cast.skeleton, bone).length < 2) continue;
    const select = { kind: "group", index: studio.project.rig.groups.length } as const;
    const add = () => studio.edit((rig) => addGroup(rig, solver, bone, studio.cast), { select });
    form.append(card(solver, capital(solver), SOLVER_HELP[solver], add));
  }
  form.section("Add a collider here");
  form.append(colliderButtons(studio, () => bone));
}

function heading(name: string, detail: (Node | string)[], remove?: HTMLElement): HTMLElement {
  remove?.classList.add("removes");
  return h(
    "header",
    {},
    h("div", {}, h("h2", { className: "name", title: name, tabIndex: -1 }, name), h("p", "muted", ...detail)),
    remove,
  );
}

export function createInspector(host: HTMLElement, studio: Studio): void {
  let form: Form | undefined;
  let shown = "";
  let builtFor = "";

  function build(): void {
    const { selection, project, cast } = studio;
    const body = h("div", "scroll");
    form = new Form(body);
    let top;
    if (!selection) {
      top = heading("Nothing swings yet", ["No chains were found"]);
      const byHand = TARGETS[project.target].newGroups.length
        ? "To start a chain by hand, choose a bone in the view or in the Bones list. Or drop in a physics file."
        : BY_NAME_HELP;
      for (const help of studio.canSetUp ? [SET_UP_HELP, byHand] : [byHand]) form.append(h("p", "notice", help));
    } else if (selection.kind === "group") {
      const group = project.rig.groups[selection.index];
      const remove = iconButton("trash", "Remove this chain", () =>
        studio.edit((rig) => rig.groups.splice(selection.index, 1)),
      );
      const detail = `${capital(group.model)} · ${plural(studio.running(selection.index)?.bones.length ?? 0, "bone")}`;
      const isRemovable = TARGETS[project.target].newGroups.length > 0 || !studio.running(selection.index);
      top = heading(groupName(group), [h("i", `dot ${group.model}`), detail], isRemovable ? remove : undefined);
      fillGroupForm(studio, form, selection.index);
    } else if (selection.kind === "collider") {
      const collider = (project.rig.colliders ?? [])[selection.index];
      const remove = () => studio.edit((rig) => keepColliders(rig, (_, index) => index !== selection.index));
      const detail = [h("i", "dot colliders"), `${capital(collider.shape)} collider`];
      top = heading(colliderName(collider), detail, iconButton("trash", "Remove this collider", remove));
      fillColliderForm(studio, form, selection.index);
    } else {
      const { name, parent } = cast.skeleton.bones[selection.index];
      top = heading(name, [parent < 0 ? "Top-level bone" : `Bone under ${cast.skeleton.bones[parent].name}`]);
      fillBoneForm(studio, form, selection);
    }
    const scrolled = builtFor === JSON.stringify(selection) ? host.querySelector(".scroll")?.scrollTop : 0;
    builtFor = JSON.stringify(selection);
    host.replaceChildren(top, body);
    body.scrollTop = scrolled ?? 0;
  }

  /** Changes when other controls are needed, and not when a value does. */
  function layout(): string {
    const { selection, project } = studio;
    const groups = project.rig.groups.map((group) => [
      group.model,
      groupName(group),
      "joints" in group && group.joints?.length,
      "bones" in group,
      group.ignoreList,
      pinsOf(group).map(({ bone }) => bone),
    ]);
    const colliders = project.rig.colliders?.map(({ shape, bone, layers }) => [
      shape,
      bone,
      selection?.kind === "group" && layers,
    ]);
    return JSON.stringify([selection, project.target, groups, colliders]);
  }

  studio.on(["cast"], () => (shown = ""));
  studio.on(["project", "selection"], () => {
    if (shown === layout()) return form?.refresh();
    shown = layout();
    keepingFocus(host, build, () => host.querySelector("h2"));
  });
}
