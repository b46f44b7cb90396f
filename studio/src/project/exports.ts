// The files that the studio can write.
import { bake, type Profile } from "tassel";
import { assemble } from "./assembly.js";
import { baseName, type Playback, type Project, windVector } from "./project.js";

export type ExportKind = Profile | "baked";

export const EXPORTS: Record<ExportKind, { label: string; help: string; suffix: string }> = {
  rig: { label: "Rig file", help: "Tassel's own format. It holds everything.", suffix: ".tassel.json" },
  dcl: {
    label: "Decentraland metadata",
    help: "The springBones object, under this model's hash.",
    suffix: ".dcl.json",
  },
  vrm: { label: "VRM", help: "The model, with VRM 1.0 spring bones.", suffix: ".tuned.vrm" },
  townstead: {
    label: "Townstead block",
    help: "The physics block of an attachment definition.",
    suffix: ".physics.json",
  },
  baked: { label: "Baked GLB", help: "What is playing now, as an ordinary clip for any engine.", suffix: ".baked.glb" },
};

export interface Exported {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  notes: string[];
}

export function exportProject(project: Project, kind: ExportKind, playback: Playback, loop: boolean): Exported {
  const name = baseName(project.model.name).replace(/(\.geo)?\.[^.]*$/, "") + EXPORTS[kind].suffix;
  // A model of its own, as baking adds a clip to it.
  const { model, physics, indices } = assemble(project);
  try {
    const idle = project.rig.groups.length - indices.length;
    const notes = idle ? [`Chains left out because this model lacks their bones: ${idle}.`] : [];
    if (kind !== "baked") {
      const written = physics.convert(kind);
      return { name, bytes: written.bytes, notes: [...notes, ...written.notes] };
    }
    const result = bake(physics, { ...playback, wind: windVector(playback.wind), loop });
    const clip = model.clips[result.clip];
    notes.push(
      `The clip "${clip.name}" lasts ${clip.duration.toFixed(2)} s and swings ${result.simulatedBones} bones.`,
    );
    if (playback.wind.strength && playback.wind.gusts) notes.push("The wind is baked steady, without its gusts.");
    return { name, bytes: model.toGlb(), notes };
  } finally {
    physics.dispose();
    model.dispose();
  }
}
