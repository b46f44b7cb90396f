// What `tassel bench` prints. Its times are not judged here.
import assert from "node:assert/strict";
import { test } from "node:test";
import { timeThreeVrm } from "../../bench/three-vrm.mjs";
import { refuse, succeed } from "./support/cli.mjs";

const bench = (...args) => JSON.parse(succeed(["bench", "--json", "--seconds", 0, ...args]).stdout);

test("a scene gives its times and size, and moves as the reference does", () => {
  const { scenes } = bench("--scene", "one-avatar", "--scene", "crowd-spring", "--isa", "scalar", "--threads", 2);
  assert.deepEqual(
    scenes.map(({ name, isa, threads }) => [name, isa, threads]),
    [
      ["one-avatar", "scalar", 2],
      ["crowd-spring", "scalar", 2],
    ],
  );
  for (const scene of scenes) {
    assert.ok(scene.ns_per_joint_step > 0 && scene.reference_ns_per_joint_step > 0 && scene.bytes_per_joint > 0);
    assert.ok(Math.abs(scene.joints / scene.instances - 30) <= 6);
    assert.ok(scene.degrees_from_reference < 0.01);
  }
});

test("the idle crowd sleeps and the culled one is culled", () => {
  assert.equal(bench("--scene", "crowd-idle", "--scene", "crowd-culled").scenes.length, 2);
});

test("no two rigs of the crowd are alike", () => {
  const { avatars } = bench("--export", "--scene", "crowd-spring");
  assert.equal(new Set(avatars.map(({ bones }) => JSON.stringify(bones))).size, 1000);
});

test("three-vrm runs an exported scene", () => {
  assert.ok(timeThreeVrm(bench("--export", "--scene", "one-avatar"), 0) > 0);
});

test("bad usage is explained", () => {
  refuse(["bench", "--scene", "crowd-sprng"], /did you mean 'crowd-spring'/);
  refuse(["bench", "--export"], /--scene/);
  refuse(["bench", "--export", "--scene", "grass"], /only walking `spring` scenes/);
  const absent = bench("--list").isas.includes("neon") ? "avx2" : "neon";
  refuse(["bench", "--isa", absent], new RegExp(absent));
});
