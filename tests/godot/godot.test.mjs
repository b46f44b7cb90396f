// The zip from `make godot`, installed in an empty project outside the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { before, test } from "node:test";
import { distance, root, scratch, simulate, write } from "../node/support/cli.mjs";
import { inCentimetres } from "./centimetres.mjs";

const at = scratch();
const DEMO = "addons/tassel/demo";
const FRAMES = 180;
// An untyped declaration in the add-on is an error here.
const PROJECT = `config_version=5
[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/directory_rules={"res://addons": 1}
[editor_plugins]
enabled=PackedStringArray("res://addons/tassel/plugin.cfg")
`;

/** Gives all that it printed. */
function godot(...args) {
  const env = { ...process.env, XDG_CONFIG_HOME: at(".home"), XDG_DATA_HOME: at(".home"), XDG_CACHE_HOME: at(".home") };
  const options = { encoding: "utf8", env, timeout: 900_000 };
  const { status, stdout, stderr } = spawnSync(process.env.GODOT, ["--headless", "--path", at(), ...args.map(String)], options);
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

const cases = [
  { name: "the sample", file: `${DEMO}/sample`, clip: "tour" },
  { name: "a skirt", file: `${DEMO}/skirt`, clip: "tour" },
  { name: "the sample, copied for editing", file: `${DEMO}/sample`, clip: "tour", copied: true },
  { name: "a skirt after another modifier", file: `${DEMO}/skirt`, clip: "tour", alone: true },
  { name: "an armature in centimetres, with colons in its names", file: "cm", clip: "tour" },
  { name: "the same without its model", file: "cm", rig: "lone", clip: "tour" },
  { name: "the same, retargeted to Godot's humanoid", file: "retargeted", clip: "tour" },
  { name: "the same, imported at twice the size", file: "doubled", clip: "tour", scale: 2 },
  { name: "the same, turned within its scene", file: "cm", clip: "tour", turned: true },
].map((each) => ({ ...each, model: `res://${each.file}.glb`, physics: `res://${each.rig ?? each.file}.tassel.json` }));

/** By default Godot thins a clip's keys, and so would play another motion than the command line does. */
function importExactly(file, { options = "", nodes = "" } = {}) {
  const subresources = `{"nodes": {${nodes} "PATH:AnimationPlayer": {"optimizer/enabled": false}}}`;
  write(at(`${file}.glb.import`), `[remap]\nimporter="scene"\n[params]\nanimation/fps=60\n${options}\n_subresources=${subresources}\n`);
}

const HUMANOID = { Hips: "Hips", Spine: "Spine", Chest: "Chest", Neck: "Neck", Head: "Head" };
for (const [side, letter] of [["Left", "L"], ["Right", "R"]])
  for (const [part, bone] of Object.entries({ UpperArm: "UpperArm", LowerArm: "Forearm", UpperLeg: "Thigh", LowerLeg: "Shin" }))
    HUMANOID[side + part] = `${bone}_${letter}`;

/**
 * Gravity does not grow with a character, so a double of it needs twice as much to make the same motion. With half
 * the weight its skirt magnifies rounding: the last bit of --scale moves `tassel simulate` itself by over 0.1 mm.
 */
function withDoubleGravity(physics) {
  const gravity = [0, 2 * -9.81, 0];
  const pulls = { cloth: { gravity }, verlet: { constantAcceleration: gravity } };
  return { ...physics, groups: physics.groups.map((group) => ({ ...group, ...pulls[group.model] })) };
}

let imported, trace;
before(() => {
  execFileSync("unzip", ["-q", process.env.GODOT_ZIP, "-d", at()]);
  write(at("project.godot"), PROJECT);
  for (const script of ["trace.gd", "behaviour.gd"]) fs.copyFileSync(`${root}/tests/godot/${script}`, at(script));

  const { glb, physics } = inCentimetres(at(DEMO, "sample"), "rig:");
  for (const name of ["cm", "retargeted", "doubled"]) write(at(`${name}.glb`), glb);
  for (const name of ["cm", "retargeted", "lone"]) write(at(`${name}.tassel.json`), physics);
  write(at("doubled.tassel.json"), withDoubleGravity(physics));
  for (const file of [`${DEMO}/sample`, `${DEMO}/skirt`, "cm"]) importExactly(file);
  importExactly("doubled", { options: "nodes/root_scale=2.0" });
  const pairs = Object.entries(HUMANOID).map(([name, bone]) => `"bone_map/${name}": &"rig_${bone}"`);
  const boneMap = `Object(BoneMap, "profile": Object(SkeletonProfileHumanoid, "script": null), ${pairs.join()})`;
  importExactly("retargeted", { nodes: `"PATH:Armature/Skeleton3D": {"retarget/bone_map": ${boneMap}},` });
  imported = godot("--import");

  write(at("cases.json"), cases);
  imported += godot("--fixed-fps", 60, "--script", "trace.gd", "--", FRAMES);
  trace = JSON.parse(fs.readFileSync(at("trace.json"), "utf8"));
});

test("it installs and runs with no error or warning", () => assert.doesNotMatch(imported, /ERROR|WARNING/));

for (const { name, file, clip, scale = 1 } of cases) {
  test(`${name}: within 0.1 mm of tassel simulate`, (t) => {
    const frames = simulate(at(`${file}.glb`), "--physics", at(`${file}.tassel.json`), "--clip", clip, "--scale", scale, "--seconds", FRAMES / 60);
    const gaps = frames.slice(0, FRAMES).map(({ bones }, frame) =>
      Math.max(...[...bones].map(([bone, { position }]) => distance(position, trace[name][frame][bone.replace(":", "_")]))),
    );
    t.diagnostic(`${(1000 * Math.max(...gaps)).toFixed(4)} mm`);
    assert.ok(Math.max(...gaps) < 1e-4, `from frame ${gaps.findIndex((gap) => gap >= 1e-4)}`);
  });
}

test("the retargeted skeleton really has other names", () => assert.ok(trace[cases[6].name][0].LeftUpperLeg));

test("a rig file saved from Godot moves as the original does", () => {
  const run = (physics) => simulate(at(DEMO, "sample.glb"), "--physics", physics, "--clip", "run");
  assert.deepEqual(run(at("saved.json")), run(at(DEMO, "sample.tassel.json")));
});

test("it behaves as Godot's own modifiers do, and bad input is an error", async (t) => {
  const output = godot("--fixed-fps", 60, "--script", "behaviour.gd");
  for (const [, name] of fs.readFileSync(at("behaviour.gd"), "utf8").matchAll(/^func (test_\w+)/gm))
    await t.test(name, () => assert.equal(output.match(new RegExp(`^.*ok ${name}.*`, "m"))?.[0], `ok ${name}`));
  assert.doesNotMatch(output, /leaked|still in use/);
});

test("the demo runs", () => assert.doesNotMatch(godot(`${DEMO}/demo.tscn`, "--quit-after", 20), /ERROR|WARNING/));

test("without its library, the editor says so and goes on", () => {
  fs.rmSync(at("addons/tassel/bin"), { recursive: true });
  const output = godot("--import");
  assert.match(output, /Tassel: its library did not load/);
  assert.doesNotMatch(output, /on a null value/);
});
