// Blockbench models and Townstead definitions through the command line, with three.js and the validator as peers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { data, executable, largestGap, needsData, refuse, scratch, simulate, succeed, write } from "./support/cli.mjs";
import { Glb } from "./support/glb.mjs";
import { playInThree } from "./support/three.mjs";
import { validationErrors } from "./support/validate.mjs";

const file = scratch();
const real = (name) => data(`bedrock/${name}`);
const chains = (name, ...list) => write(file(name), { chains: list });

async function checkBake(model, ...options) {
  const baked = file("baked.glb");
  succeed(["bake", model, ...options, "--name", "baked", "--fps", 20, "-o", baked]);
  assert.deepEqual(await validationErrors(baked), []);
  const live = simulate(model, ...options, "--fps", 20, "--no-interpolation");
  const played = await playInThree(baked, "baked", live.map(({ time }) => time));
  assert.ok(largestGap(live, played) < 1e-4, `${model} ${options}: ${largestGap(live, played)} m`);
  return { live, glb: Glb.read(baked) };
}

function writeEars() {
  const pack = (name) => file("data/demo", name);
  const cubes = [{ origin: [-1, 0, 0], size: [3, 9, 1], uv: [0, 0] }];
  write(pack("attachment/geo/ear.geo.json"), { "minecraft:geometry": [{ bones: [{ name: "ear", cubes }] }] });
  write(pack("attachment_point/left.json"), { bone: "head", offset: [3, -7, 0], tags: ["lop"] });
  write(pack("attachment_point/right.json"), { bone: "head", offset: [-3, -7, 0], tags: ["lop"], mirror: true });
  return write(pack("attachment/ears.json"), {
    geometry: "ear",
    target: { tag: "lop" },
    stages: { baby: { scale: 0.5 } },
    physics: { chains: [{ bones: ["ear"], segments: 3, gravity: 0 }] },
  });
}

test("a definition's bones are named by point, and it bakes at each stage", async () => {
  const ears = writeEars();
  const { live } = await checkBake(ears, "--motion", "strafe", "--seconds", 2);
  const names = ["left", "right"].flatMap((point) => ["ear", "ear__seg2", "ear__seg3"].map((bone) => `${point}/${bone}`));
  assert.deepEqual([...live[0].bones.keys()], names);
  assert.equal(live[0].bones.get("left/ear__seg3").position[1], 13 / 16);
  const baby = await checkBake(ears, "--motion", "jump", "--seconds", 2, "--stage", "baby");
  assert.equal(baby.live[0].bones.get("left/ear__seg3").position[1], 10 / 16);
});

test("--set reaches a chain on every anchor", () => {
  const last = simulate(writeEars(), "--motion", "sprint", "--set", "0.response_forward=0").at(-1);
  for (const { rotation } of last.bones.values()) assert.deepEqual(rotation, [0, 0, 0, 1]);
});

test("every real model becomes a valid GLB with its texture", needsData, async () => {
  const models = fs.readdirSync(real("")).filter((name) => /\.(geo\.json|bbmodel)$/.test(name));
  assert.equal(models.length, 10);
  for (const name of models) {
    succeed(["convert", real(name), "--to", "glb", "-o", file("model.glb")]);
    assert.deepEqual(await validationErrors(file("model.glb")), [], name);
    // That one's texture has another name.
    assert.equal(Glb.read(file("model.glb")).json.images?.length ?? 0, name.startsWith("light_post") ? 0 : 1, name);
  }
});

test("real tails bake, alone and on top of their own clips", needsData, async () => {
  const segmented = chains("raccoon.json", { bones: ["tail"], segments: 4 });
  const { glb } = await checkBake(real("raccoon.geo.json"), "--physics", segmented, "--motion", "spin");
  assert.equal(glb.json.samplers[0].magFilter, 9728);
  const jointed = chains("gecko.json", { bones: ["tail_0", "tail_1", "tail_2"] });
  const wag = real("gecko_armor.animation.json#idle");
  await checkBake(real("gecko_armor.geo.json"), "--physics", jointed, "--clip", wag, "--motion", "sprint");
  await checkBake(real("gecko_habitat.geo.json"), "--physics", segmented, "--clip", real("gecko_habitat.animation.json"));
  refuse(["simulate", real("campghost.geo.json#charged"), "--physics", segmented], /geometry\.campghost\.charged\.v1\.8/);
});

test("the life-stage example keeps its tail's motion", () => {
  const output = execFileSync(path.join(path.dirname(executable), "examples/life_stages"), { encoding: "utf8" });
  const [baby, adult, muted] = [...output.matchAll(/tails (\d+), .* ([\d.]+) degrees/g)].map((match) => match.slice(1).map(Number));
  assert.deepEqual([baby[0], adult[0]], [1, 3]);
  assert.ok(baby[1] > 5 && adult[1] === baby[1], output);
  // With no drag left, it hangs at gravity × droop_angle.
  assert.ok(Math.abs(muted[1] - 0.3 * 40) < 0.2, output);
});
