// The check and inspect commands. Each rule has its own example in tests/check.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { data, needsData, refuse, scratch, simulate, succeed, tassel, write } from "./support/cli.mjs";
import { Glb, hangingChain } from "./support/glb.mjs";

const at = scratch();

function wearable(file, names, step = [0, 0.1, 0]) {
  const glb = new Glb();
  glb.addNode("Avatar_Head", null);
  glb.addChain(names, "Avatar_Head", step);
  return glb.write(at(file));
}

const good = wearable("good.glb", ["Hair_springBone", "Hair_springBone_end"]);
const lone = wearable("lone.glb", ['=a,"b"\u001b[2J_springbone']);
const short = wearable("short.glb", ["Hair_springBone", "Hair_springBone_end"], [0, 0.005, 0]);

test("the exit status is 0 for warnings, 1 for an error and 2 for a file that cannot be read", () => {
  assert.match(succeed(["check", good]).stdout, /good\.glb \(dcl rules, without metadata\): no problems/);
  assert.match(succeed(["check", short]).stdout, /warning \[zero-length-bone\].*5\.0 mm.*\n +fix: in Edit Mode/);
  assert.equal(tassel(["check", short, "--strict"]).status, 1);
  assert.equal(tassel(["check", good, lone]).status, 1);
  refuse(["check", at("absent.glb")], /absent\.glb/);
  refuse(["check", good, "--physics", write(at("typo.json"), '{"version": 1,\n"models": {]')], /typo\.json:2:/);
});

test("JSON has every file, with names as they are spelled", () => {
  const files = [good, write(at("empty.glb"), ""), lone];
  const { status, stdout } = tassel(["check", ...files, "--json"]);
  assert.equal(status, 2);
  const reports = JSON.parse(stdout).files;
  assert.deepEqual(reports.map(({ file }) => file), files);
  assert.deepEqual(reports.map(({ findings }) => findings.map(({ rule }) => rule)), [[], ["unreadable-file"], ["single-bone-chain"]]);
  assert.deepEqual(reports.map(({ profile }) => profile), ["dcl", null, "dcl"]);
  const [finding] = reports[2].findings;
  assert.deepEqual(Object.keys(finding), ["severity", "rule", "bones", "message", "fix"]);
  assert.deepEqual(finding.bones, ['=a,"b"\u001b[2J_springbone']);
  for (const command of ["check", "inspect"]) assert.ok(!tassel([command, lone]).stdout.includes("\u001b"));
});

test("a named profile overrides the files' own", () => {
  const { files } = JSON.parse(tassel(["check", good, "--profile", "vrm", "--json"]).stdout);
  assert.deepEqual(files[0].findings.map(({ rule }) => rule), ["missing-humanoid-bone", "wrong-format"]);
});

test("the samples trip no rule, until the tail is turned about", () => {
  for (const name of ["character", "wearable", "blockbench"]) succeed(["sample", name, "-o", at("samples")]);
  succeed(["check", "--strict", at("samples/sample.glb"), "--physics", at("samples/sample.tassel.json")]);
  succeed(["check", "--strict", at("samples/hair.glb"), "--physics", at("samples/hair.json")]);
  const tail = at("samples/pack/data/sample/attachment/tail.json");
  succeed(["check", "--strict", tail]);
  write(tail, { ...JSON.parse(fs.readFileSync(tail, "utf8")), rotation: [0, 180, 0] });
  assert.match(succeed(["check", tail]).stdout, /1 warning\n +warning \[turned-chain\]/);
});

test("real models have no error", needsData, () => {
  const names = ["vrm/Godette_vrm_v4.vrm", "dcl/wearables/F_Hair_PonyTail.glb", "dcl/body/BaseMale.glb"];
  const { files } = JSON.parse(succeed(["check", "--json", ...names.map(data)]).stdout);
  assert.deepEqual(files.map(({ profile }) => profile), ["vrm", "dcl", "dcl"]);
});

test("inspect lists the model, and with a motion agrees with simulate on the peak swing", () => {
  const model = hangingChain().write(at("chain.glb"));
  const physics = ["--physics", write(at("chain.tassel.json"), { version: 1, groups: [{ model: "spring", root: "Hair_1", drag: 0.2 }] })];
  const still = JSON.parse(succeed(["inspect", model, ...physics, "--json"]).stdout);
  assert.equal(still.hash, succeed(["hash", model]).stdout.split(" ")[0]);
  assert.deepEqual(still.bones[2], { name: "Hair_2", parent: 1, position: [0, 1.5, 0], group: 0 });
  assert.deepEqual(still.clips, [{ name: "sway", duration: 1, channelCount: 1 }]);
  assert.equal(still.groups[0].parameters.drag, 0.2);
  assert.equal(still.groups[0].peakDegrees, undefined);

  const [group] = JSON.parse(succeed(["inspect", model, ...physics, "--json", "--clip", "sway"]).stdout).groups;
  const fromDown = simulate(model, ...physics).flatMap(({ bones }) =>
    group.bones.slice(1).map((name, i) => Math.acos(Math.min((bones.get(group.bones[i]).position[1] - bones.get(name).position[1]) / 0.1, 1))),
  );
  assert.ok(Math.abs(group.peakDegrees - (Math.max(...fromDown) * 180) / Math.PI) < 0.05);
  assert.ok(group.peakDegrees > 5 && group.settleSeconds > 0);
});

test("inspect times the settling from the end of a stop, and sees no swing in a chain that turns rigidly", () => {
  const model = hangingChain().write(at("timed.glb"));
  const measure = (group, ...options) => {
    const physics = write(at("timed.tassel.json"), { version: 1, groups: [{ root: "Hair_1", ...group }] });
    return JSON.parse(succeed(["inspect", model, "--physics", physics, "--json", ...options]).stdout).groups[0];
  };
  // The motion has stopped by 1.7 s, so how long it is then played must not matter.
  const [short, long] = [2, 4].map((seconds) => measure({ model: "spring" }, "--motion", "stop", "--seconds", seconds));
  assert.ok(short.settleSeconds > 0.1 && Math.abs(short.settleSeconds - long.settleSeconds) < 0.02);
  assert.ok(measure({ model: "whip", gravity: 0, response: { turn: 0 } }, "--motion", "spin").peakDegrees < 0.1);
});

test("a rig file's center must be outside its own chain", () => {
  const model = hangingChain().write(at("centered.glb"));
  const rulesFor = (center) => {
    const physics = write(at("centered.tassel.json"), { version: 1, groups: [{ model: "spring", root: "Hair_2", center }] });
    return JSON.parse(tassel(["check", model, "--physics", physics, "--json"]).stdout).files[0].findings.map(({ rule }) => rule);
  };
  assert.deepEqual(["Hair_1", "Hair_2", "Hair_3"].map(rulesFor), [[], ["center-in-chain"], ["center-in-chain"]]);
});
