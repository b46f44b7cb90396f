// Turns a project's files into Tassel's objects.
import { check, type Model, Physics, type Profile, type RigFile, TasselError } from "tassel";
import { baseName, borrow, bytesOf, loadModel, type Project, type Source } from "./project.js";
import { Skeleton } from "./skeleton.js";
import { playable, rootOf } from "./tuning.js";

export interface Tuned {
  physics: Physics;
  /** The part of the project's rig that plays, and each of its groups' index in the whole. */
  rig: RigFile;
  indices: number[];
}

export function tune(model: Model, skeleton: Skeleton, whole: RigFile): Tuned {
  const { rig, indices } = playable(whole, skeleton);
  return { rig, indices, physics: Physics.load(model, rig, { name: "the tuning" }) };
}

/** A model with the project's physics and clips. The caller disposes the model and the physics. */
export function assemble(project: Project): Tuned & { model: Model; clipNames: string[] } {
  const model = loadModel(project.model, project.stage);
  let tuned;
  try {
    tuned = tune(model, new Skeleton(model), project.rig);
    const clipNames = model.clips.map(({ name }, index) => name || `Clip ${index + 1}`);
    borrow(tuned.physics.createRig(), (keep) => {
      for (const source of project.clips) {
        const { clip } = model.loadClip(bytesOf(source), { ...source, keep });
        clipNames[clip] = source.fragment ?? baseName(source.name);
      }
    });
    return { ...tuned, model, clipNames };
  } catch (error) {
    tuned?.physics.dispose();
    model.dispose();
    throw error;
  }
}

function ownRig(model: Model): RigFile {
  try {
    return borrow(Physics.fromModel(model), (physics) => physics.toRigFile());
  } catch (error) {
    if (error instanceof TasselError && error.code === "not-found") return { version: 1, groups: [] };
    throw error;
  }
}

/** The tuning in a physics file, or else the model's own. */
export function readTuning(source: Source, file?: Source, stage?: string): { rig: RigFile; target: Profile } {
  return borrow(loadModel(source, stage), (model) => {
    const physics = file && bytesOf(file);
    const rig = physics ? borrow(Physics.load(model, physics, file), (loaded) => loaded.toRigFile()) : ownRig(model);
    return { rig, target: check(model, { physics, physicsName: file?.name }).profile };
  });
}

export function newProject(model: Source, physics?: Source): Project {
  return { model, physics, clips: [], ...readTuning(model, physics) };
}

/** Moves the tuning to another export or life stage, and takes in the chains that are new there. */
export function withModel(project: Project, model: Source, stage: string | undefined): Project {
  const before = borrow(loadModel(project.model, project.stage), ownRig);
  const known = new Set([...before.groups, ...project.rig.groups].map(rootOf));
  const added = borrow(loadModel(model, stage), ownRig).groups.filter((group) => !known.has(rootOf(group)));
  // Their colliders are indices into another list.
  const groups = [...project.rig.groups, ...added.map((group) => ({ ...group, colliders: undefined }))];
  return { ...project, model, stage, physics: undefined, rig: { ...project.rig, groups } };
}
