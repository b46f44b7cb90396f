// What version 2 of the rig file added, through set, inspect, convert and check.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { distance, largestGap, refuse, root, scratch, simulate, succeed, tassel, write } from "./support/cli.mjs";

const at = scratch();
const model = path.join(root, "tests/version2/dancer.gltf");
const frozen = path.join(root, "tests/version2/dancer.tassel.json");
const on = (file) => [model, "--physics", file];
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const parameters = (file, name) =>
  JSON.parse(succeed(["inspect", ...on(file), "--json"]).stdout).groups.find((group) => group.name === name).parameters;
const pin = { bone: "Lead_3", to: "Hand", offset: [0, -0.25, 0] };

test("inspect shows pins, center and inertia", () => {
  assert.deepEqual(parameters(frozen, "lead").pins, [pin]);
  const { center, inertia } = parameters(frozen, "tail");
  assert.deepEqual([center, inertia], ["Hips", 0.25]);
});

test("set adds them to a version 1 file, says once that it is now version 2, and takes them out again", () => {
  const file = write(at("old.tassel.json"), { version: 1, groups: [{ model: "verlet", name: "lead", root: "Lead_0" }] });
  assert.match(succeed(["set", ...on(file), "lead", `pins=${JSON.stringify([pin])}`]).stderr, /now version 2/);
  assert.doesNotMatch(succeed(["set", ...on(file), "lead", "center=Hips", "inertia=0.5"]).stderr, /now version/);
  assert.deepEqual(read(file), {
    version: 2,
    groups: [{ model: "verlet", name: "lead", root: "Lead_0", pins: [pin], center: "Hips", inertia: 0.5 }],
  });
  const held = simulate(...on(file), "--motion", "still", "--seconds", 0.1).at(-1).bones.get("Lead_3");
  assert.ok(distance(held.position, [0.4, 0.75, 0]) < 1e-3);

  const before = fs.readFileSync(file, "utf8");
  refuse(["set", ...on(file), "lead", "inertia=2"], /inertia is 2.*0 to 1/);
  refuse(["set", ...on(file), "lead", 'pins=[{"bone":"Tail_2"}]'], /Tail_2/);
  assert.equal(fs.readFileSync(file, "utf8"), before);

  succeed(["set", ...on(file), "lead", "pins=none", "center=none"]);
  const { pins, center } = parameters(file, "lead");
  assert.deepEqual([pins, center], [undefined, undefined]);
});

test("a file that has just been started is not said to have changed its version", () => {
  const file = at("new.tassel.json");
  assert.doesNotMatch(succeed(["set", ...on(file), "Lead_0", "model=verlet", "center=Hips"]).stderr, /now version/);
  assert.equal(read(file).version, 2);
});

test("rig tells of the version only when it raises that of a file that was there", () => {
  succeed(["sample", "ponytail", "-o", at()]);
  const rig = (file) => succeed(["rig", at("rigid-hair.glb"), "--with", at("body.glb"), "-o", at("hair.glb"), "--physics", file]).stderr;
  assert.doesNotMatch(rig(at("hair.tassel.json")), /now version/);
  assert.equal(read(at("hair.tassel.json")).version, 2);
  assert.match(rig(write(at("kept.tassel.json"), { version: 1, groups: [] })), /now version 2/);
});

test("convert keeps them in a rig file, and names what other formats lose", () => {
  const convert = (format) => succeed(["convert", ...on(frozen), "--to", format, "-o", at(format)]).stderr;
  assert.equal(convert("rig"), "");
  const play = (file) => simulate(...on(file), "--motion", "shake", "--seconds", 0.3);
  assert.equal(largestGap(play(frozen), play(at("rig"))), 0);
  assert.match(convert("vrm"), /"lead" loses .*pins\n.*"tail" loses inertia/);
  assert.match(convert("dcl"), /Decentraland has no cloth solver/);
});

test("check reports a wrong pin, center or inertia", () => {
  const errors = (index, change) => {
    const rig = read(frozen);
    Object.assign(rig.groups[index], change);
    const { status, stdout } = tassel(["check", ...on(write(at("wrong.tassel.json"), rig))]);
    assert.equal(status, 1, stdout);
    return stdout;
  };
  succeed(["check", ...on(frozen)]);
  assert.match(errors(1, { pins: [{ ...pin, to: "Hnad" }] }), /\[unknown-bone\].*"Hnad"\n.*did you mean "Hand"/);
  assert.match(errors(1, { pins: [{ ...pin, to: "Lead_1" }] }), /same group/);
  assert.match(errors(2, { center: "Hip" }), /\[unknown-bone\].*"Hip"/);
  assert.match(errors(2, { inertia: 1.5 }), /\[out-of-range\].*inertia/);
});
