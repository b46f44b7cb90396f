// Installs the npm package as a user would, and gives it its main jobs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root, write } from "./cli.mjs";
import { Glb } from "./glb.mjs";

/** It must succeed. Gives its standard output. */
export function run(cwd, command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { cwd, encoding: "utf8" });
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${error ?? stderr}`);
  return stdout;
}

export function install(folder, ...args) {
  write(path.join(folder, "package.json"), { private: true, type: "module" });
  run(folder, "npm", "install", "--no-audit", "--no-fund", ...args);
}

/** Leaves sample.glb and sample.tassel.json in the folder. */
export function useInstalledPackage(folder) {
  for (const name of ["swing.mjs", "bake.mjs"]) fs.copyFileSync(path.join(root, "examples", name), path.join(folder, name));
  // Running forward swings hanging hair back, which is a positive turn about X.
  const [x, y, z, w] = run(folder, "node", "swing.mjs").split(":")[1].trim().split(" ").map(Number);
  assert.ok(x > 0.1 && w > 0.5 && Math.hypot(y, z) < 1e-6);

  run(folder, "npx", "--no", "tassel", "sample", "-o", ".");
  run(folder, "npx", "--no", "tassel", "bake", "sample.glb", "--physics", "sample.tassel.json", "-o", "baked.glb");
  run(folder, "node", "bake.mjs", "sample.glb", "sample.tassel.json", "jump.glb");
  for (const name of ["baked.glb", "jump.glb"]) assert.match(Glb.read(path.join(folder, name)).json.animations.at(-1).name, /\.baked$/);
}
