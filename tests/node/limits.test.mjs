// The limits, from both sides, through the command line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { executable, scratch, simulate, succeed, tassel, write } from "./support/cli.mjs";
import { Glb, hangingChain } from "./support/glb.mjs";
import { writeRig } from "./support/rigs.mjs";

const at = scratch();

/** One line of bones b0, b1 ..., each 1 cm below the last. */
function lineOfBones(count) {
  const nodes = Array.from({ length: count }, (_, i) => ({ name: `b${i}`, translation: [0, -0.01, 0], children: [i + 1] }));
  delete nodes.at(-1).children;
  return new Glb({ asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [0] }], nodes }).write(at(`line-${count}.glb`));
}

/** With 400 MB of address space, 256 KB of stack and 10 s of processor time. */
function capped(...args) {
  const script = 'ulimit -v 400000 -s 256 -t 10; exec "$0" "$@"';
  return spawnSync("bash", ["-c", script, executable, ...args], { encoding: "utf8", maxBuffer: 1 << 30 });
}

/** As `capped`, but it must succeed. Gives its output. */
function run(...args) {
  const { status, stdout, stderr } = capped(...args);
  assert.equal(status, 0, `${args[0]}: ${stderr}`);
  return stdout;
}

const brief = ["--seconds", "0.05", "--no-warm"];

function assertLimit(limit, pattern, argumentsFor) {
  const within = capped("simulate", ...argumentsFor(limit), ...brief);
  assert.equal(within.status, 0, within.stderr);
  const past = capped("simulate", ...argumentsFor(limit + 1), ...brief);
  assert.equal(past.status, 2, past.stderr);
  assert.match(past.stderr, pattern);
}

const springFrom = (root) => ["--physics", writeRig(at("rig.json"), [{ model: "spring", root }])];

test("a rig has up to 65,535 bones", () => {
  assertLimit(65535, /65,?535/, (count) => [lineOfBones(count), ...springFrom("b65530")]);
});

for (const model of ["spring", "whip", "verlet"]) {
  test(`a ${model} group has up to 4,096 nodes`, () => {
    const rig = writeRig(at("rig.json"), [{ model, root: "b0" }]);
    const unsimulated = model === "whip" ? 0 : 1; // a spring's end bone, or a tree's root
    assertLimit(4096, /4,?096/, (count) => [lineOfBones(count + unsimulated), "--physics", rig]);
  });
}

test("a rig has up to 1,024 colliders", () => {
  assertLimit(1024, /1,?024/, (count) => {
    const colliders = Array(count).fill({ shape: "sphere", bone: "b0", radius: 0.01 });
    const rig = write(at("rig.json"), { version: 1, colliders, groups: [{ model: "spring", root: "b1" }] });
    return [lineOfBones(5), "--physics", rig];
  });
});

test("JSON nests up to 256 deep", () => {
  const nested = (depth) => {
    const json = JSON.stringify(Glb.read(lineOfBones(5)).json).slice(0, -1);
    return [write(at("nested.gltf"), `${json},"extras":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`), ...springFrom("b1")];
  };
  assertLimit(256, /256/, nested);
  assert.match(capped("simulate", ...nested(1e6)).stderr, /256/);
});

test("a skeleton 60,000 deep works in every command, on a small stack", () => {
  const inputs = [lineOfBones(60000), ...springFrom("b59995")];
  const tip = run("simulate", ...inputs, ...brief).trimEnd().split("\n").at(-1).split(",");
  assert.equal(tip[1], "b59999");
  assert.ok(Math.abs(Number(tip[3]) + 600) < 0.01, `the tip is at ${tip[3]} m`);
  run("bake", ...inputs, ...brief, "--motion", "walk", "-o", at("baked.glb"));
  assert.ok(Glb.read(at("baked.glb")).readClip("walk.baked").some(({ node }) => node === "b59998"));
  assert.equal(JSON.parse(run("check", ...inputs, "--json")).files.length, 1);
  assert.equal(JSON.parse(run("inspect", ...inputs, "--json")).bones.length, 60000);
  run("convert", ...inputs, "--to", "vrm", "-o", at("deep.vrm"));
  assert.equal(Glb.read(at("deep.vrm")).json.extensions.VRMC_springBone.springs[0].joints.length, 5);
  assert.equal(JSON.parse(run("convert", ...inputs, "--to", "townstead")).physics.chains[0].bones.length, 5);
  assert.equal(JSON.parse(run("set", ...inputs, "b59990", "model=whip", "bones=b59990,b59991", "-o", "-")).groups.length, 2);
  assert.match(run("inspect", ...inputs), /b59999/);
  assert.match(run("simulate", ...inputs, ...brief, "--clip", at("baked.glb")), /b59999/);
  run("render", ...inputs, ...brief, "--bones", "--size", "32", "-o", at("deep.png"));
  assert.equal(fs.readFileSync(at("deep.png")).readUInt32BE(16), 32);
});

test("whips that all cover the same bones are refused before they take the memory", () => {
  const rig = writeRig(at("rig.json"), Array(30000).fill({ model: "whip", root: "b0" }));
  assert.match(capped("simulate", lineOfBones(4096), "--physics", rig).stderr, /a bone can be in only one/);
});

test("hostile names come through set, convert, inspect and check as text", () => {
  const names = ['a,b "c"', "=1+1", "<img src=x>\\", "\x1b[2J\nerror: \u009b\u202e", "end"];
  const model = hangingChain(names).write(at("hostile.glb"));
  const rig = writeRig(at("hostile.tassel.json"), [{ model: "spring", root: names[0], name: names[3] }]);
  const inputs = [model, "--physics", rig];
  const shown = [
    succeed(["set", ...inputs, names[3], "drag=0.25"]),
    succeed(["convert", ...inputs, "--to", "dcl", "-o", at("dcl.json")]),
    succeed(["convert", ...inputs, "--to", "rig", "-o", at("again.json")]),
    succeed(["inspect", ...inputs, "--motion", "walk"]),
    succeed(["inspect", ...inputs, "--json"]),
    tassel(["check", ...inputs, "--profile", "dcl"]),
    tassel(["check", ...inputs, "--profile", "dcl", "--json"]),
  ];
  for (const { stdout, stderr } of shown) {
    for (const raw of ["\x1b", "\u009b", "\u202e", "\nerror: \\"]) assert.ok(!(stdout + stderr).includes(raw), stdout + stderr);
  }
  assert.deepEqual(JSON.parse(shown[4].stdout).bones.map(({ name }) => name), ["Head", ...names]);
  assert.equal(JSON.parse(fs.readFileSync(at("again.json"), "utf8")).groups[0].name, names[3]);
  const walk = ["--motion", "walk", "--seconds", "0.2"];
  assert.deepEqual(simulate(model, "--physics", at("again.json"), ...walk), simulate(...inputs, ...walk));
});
