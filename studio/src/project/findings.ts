// `check`, run on the work as its target format would get it.
import { check, type Finding, type Model, TasselError } from "tassel";
import type { Tuned } from "./assembly.js";
import { bytesOf, type Project } from "./project.js";

function lostOnExport(message: string): Finding {
  return { severity: "warning", rule: "lost-on-export", bones: [], boneIndices: [], message, fix: "" };
}

export function findingsOf({ target: profile, physics: file }: Project, model: Model, tuned: Tuned): Finding[] {
  let physics: Uint8Array | string = JSON.stringify(tuned.rig, null, 2);
  let notes: string[] = [];
  if ((profile === "dcl" || profile === "townstead") && tuned.rig.groups.length) {
    try {
      ({ text: physics, notes } = tuned.physics.convert(profile));
    } catch (error) {
      if (!(error instanceof TasselError)) throw error;
      notes = [error.message];
    }
  }
  const options = file ? { physics: bytesOf(file), physicsName: file.name } : { physics, physicsName: "the tuning" };
  // The export will be in the right format, whatever the work came in.
  const findings = check(model, { ...options, profile }).findings.filter(({ rule }) => rule !== "wrong-format");
  for (const finding of findings) {
    if (finding.rule === "no-physics" && profile !== "dcl")
      finding.fix = "pick a bone to start a chain, or open a physics file";
  }
  return [...findings, ...notes.map(lostOnExport)];
}
