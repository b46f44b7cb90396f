// Rig files for the chain of glb.mjs.
import { write } from "./cli.mjs";
import { chainNames } from "./glb.mjs";

/** One group of each model, with its defaults. */
export const chainGroups = {
  spring: { model: "spring", root: chainNames[0] },
  whip: { model: "whip", bones: chainNames },
  verlet: { model: "verlet", root: chainNames[0] },
};

/** Gives the path. */
export const writeRig = (file, groups, rest = {}) => write(file, { version: 1, groups, ...rest });
