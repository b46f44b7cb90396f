import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { screenshotGlb } from "./support/browser.mjs";
import { data, degreesBetween, distance, largestGap, needsData, scratch, simulate, succeed } from "./support/cli.mjs";
import { chainNames, Glb, hangingChain, turn } from "./support/glb.mjs";
import { chainGroups, writeRig } from "./support/rigs.mjs";
import { playInThree } from "./support/three.mjs";
import { newValidationErrors, validationErrors } from "./support/validate.mjs";

const at = scratch();
const out = at("out.glb");
const chain = hangingChain().write(at("chain.glb"));
const rigOf = (...groups) => ["--physics", writeRig(at("rig.json"), groups)];
const below = (value, limit) => assert.ok(value < limit, `${value} is not below ${limit}`);

function bake(...args) {
  succeed(["bake", ...args, "-o", out]);
  const glb = Glb.read(out);
  const channels = glb.readClip(glb.json.animations.at(-1).name);
  for (const { path, values } of channels.filter(({ path }) => path === "rotation")) {
    values.slice(1).forEach((key, i) => assert.ok(distance(key, values[i]) <= Math.SQRT2 + 1e-6, `${path} changes sign`));
  }
  return channels;
}

/** How far the baked file, played by three.js, is from these live frames. */
async function gapFrom(live) {
  const name = Glb.read(out).json.animations.at(-1).name;
  return largestGap(live, await playInThree(out, name, live.map(({ time }) => time)));
}

/** The largest change of speed at the wrap and elsewhere, in quaternion units a key. */
function jerks({ values }) {
  const bend = (a, b, c) => Math.hypot(...b.map((value, axis) => a[axis] - 2 * value + c[axis]));
  const inside = values.slice(2).map((key, i) => bend(values[i], values[i + 1], key));
  return { seam: bend(values.at(-2), values[0], values[1]), inside: Math.max(...inside) };
}

for (const [name, group] of Object.entries(chainGroups)) {
  test(`${name}: a key on a step equals the live run, with every root option`, async () => {
    const moved = ["--clip", "sway", "--motion", "spin", "--seconds", 2.5, "--origin", "1,2,3", "--scale", "-2,2,2"];
    for (const options of [[], ["--motion", "jump", "--wind", "3,0,0", "--no-warm"], moved]) {
      const args = [chain, ...rigOf(group), ...options];
      bake(...args);
      assert.deepEqual(await validationErrors(out), []);
      const live = simulate(...args, "--no-interpolation").filter((_, frame) => name !== "whip" || frame % 3 === 0);
      below(await gapFrom(live), 2e-5);
    }
  });

  test(`${name}: --fps only spaces the keys`, () => {
    const tip = (fps) => bake(chain, ...rigOf(group), "--fps", fps).find(({ node, path }) => node === "Hair_3" && path === "rotation");
    const dense = tip(120).values;
    for (const fps of [24, 30]) {
      const sparse = tip(fps).values;
      assert.equal(sparse.length, fps + 1);
      sparse.forEach((key, i) => below(degreesBetween(key, dense[(i * 120) / fps]), 1e-3));
    }
  });

  test(`${name}: --loop is the settled motion, with no seam`, async () => {
    const args = [chain, ...rigOf(group), ...(name === "verlet" ? ["--set", "all.damping=0.1"] : [])];
    for (const channel of bake(...args, "--loop").filter(({ node }) => node !== "Head")) {
      below(distance(channel.values[0], channel.values.at(-1)), 1e-6);
    }
    const settled = simulate(...args, "--seconds", 31, "--no-interpolation").slice(1800).filter((_, frame) => frame % 3 === 0);
    below(await gapFrom(settled.map(({ time, bones }) => ({ time: time - 30, bones }))), 2e-4);
  });
}

test("--loop closes a motion that never repeats, in pose and in speed", () => {
  const odd = hangingChain().addClip("odd", 0.937, [{ node: "Head", path: "rotation", at: (time) => turn([0, 0, 1], 0.1 * Math.sin((2 * Math.PI * time) / 0.937)) }]);
  const swaying = rigOf({ ...chainGroups.whip, sway: 12, sway_speed: 1.7 });
  for (const options of [["--clip", "odd", "--fps", 200 / 0.937], ["--motion", "still", "--fps", 200]]) {
    for (const channel of bake(odd.write(at("odd.glb")), ...swaying, ...options, "--loop").filter(({ node }) => node !== "Head")) {
      below(distance(channel.values[0], channel.values.at(-1)), 1e-6);
      const { seam, inside } = jerks(channel);
      below(seam, 1.2 * inside);
    }
  }
});

test("--loop fits a built-in motion to its length, and closes the clip's own seam", () => {
  for (const motion of ["walk", "stop", "jump", "strafe", "spin", "shake", "teleport", "circle"]) {
    for (const { path, values } of bake(chain, ...rigOf(chainGroups.spring), "--clip", "sway", "--motion", motion, "--loop")) {
      if (path === "rotation") below(degreesBetween(values[0], values.at(-1)), 1e-3);
      else if (!["walk", "stop"].includes(motion)) below(distance(values[0], values.at(-1)), 1e-5);
    }
  }
  const nod = hangingChain().addClip("nod", 1, [{ node: "Head", path: "rotation", at: (time) => turn([1, 0, 0], time) }]);
  const { stderr } = succeed(["bake", nod.write(at("nod.glb")), ...rigOf(chainGroups.spring), "--clip", "nod", "--loop", "-o", out]);
  assert.match(stderr, /warning: .* 57 degrees at "Head"/);
  const { values } = Glb.read(out).readClip("nod.baked").find(({ node }) => node === "Head");
  below(degreesBetween(values[45], turn([1, 0, 0], 0.75)) + degreesBetween(values[60], values[0]), 1e-3);
});

test("whip keys curve between its ticks, and keep its clamp", () => {
  const keys = (...more) => bake(chain, ...rigOf(chainGroups.whip), "--fps", 240, ...more).find(({ node }) => node === "Hair_1");
  const smooth = keys("--loop");
  const onTicks = jerks({ values: smooth.values.filter((_, key) => key % 12 === 0) }).inside;
  // Straight lines between ticks would bend by a twelfth of that, all at once.
  below(jerks(smooth).inside, onTicks / 12 / 2);
  const angles = keys("--set", "all.max_angle=5").values.map((key) => degreesBetween(key, [0, 0, 0, 1]));
  below(Math.abs(Math.max(...angles) - 5), 0.01);
});

test("groups at different rates each match the live run on their own steps", async () => {
  const glb = hangingChain();
  for (const name of ["Tail", "Cape"]) glb.addChain([1, 2, 3].map((i) => `${name}_${i}`), "Head", [0, -0.1, -0.05]);
  const groups = [chainGroups.spring, { model: "whip", bones: ["Tail_1", "Tail_2", "Tail_3"] }, { model: "verlet", root: "Cape_1", simulationRate: 90 }];
  const args = [glb.write(at("mixed.glb")), ...rigOf(...groups), "--fps", 180];
  bake(...args);
  const live = simulate(...args, "--no-interpolation");
  for (const [prefix, rate] of [["Hair", 60], ["Tail", 20], ["Cape", 90]]) {
    const steps = live.filter((_, frame) => frame % (180 / rate) === 0);
    below(await gapFrom(steps.map(({ time, bones }) => ({ time, bones: new Map([...bones].filter(([name]) => name.startsWith(prefix))) }))), 2e-5);
  }
});

test("all else is kept, and baking again replaces the animation", async () => {
  const glb = hangingChain();
  Object.assign(glb.json, { extensionsUsed: ["ACME_x"], extensions: { ACME_x: { a: [1, "é"] } }, extras: { kept: true } });
  glb.json.nodes[1] = { ...glb.json.nodes[1], translation: undefined, matrix: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.1, 0, 1] };
  const physics = rigOf(chainGroups.spring);
  const channels = bake(glb.write(at("extras.glb")), ...physics);
  assert.deepEqual(channels.map(({ node }) => node), ["Head", ...chainNames.slice(0, -1)]);
  assert.deepEqual(channels[0], glb.readClip("sway")[0]);
  const size = fs.statSync(out).size;
  assert.deepEqual(bake(out, ...physics), channels);
  below(fs.statSync(out).size, size + 64);
  bake(out, ...physics, "--name", "Mine");
  const { json } = Glb.read(out);
  assert.deepEqual(json.animations.map(({ name }) => name), ["sway", "sway.baked", "Mine"]);
  assert.deepEqual([json.extensions, json.extras], [glb.json.extensions, glb.json.extras]);
  assert.deepEqual(await validationErrors(out), []);
});

test("morph targets and every kind of interpolation come through, once or repeated", needsData, async () => {
  for (const file of ["InterpolationTest/glTF-Binary/InterpolationTest.glb", "AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf"]) {
    const source = data(`gltf/${file}`);
    bake(source, ...rigOf());
    const clips = Glb.read(out).json.animations.slice(0, -1);
    for (const { name, channels } of clips) {
      for (const length of [[], ["--seconds", 5]]) {
        const args = [source, ...rigOf(), "--clip", name, ...length];
        succeed(["bake", ...args, "-o", out]);
        assert.deepEqual(await newValidationErrors(out, source), []);
        assert.deepEqual(Glb.read(out).json.animations.at(-1).channels.map(({ target }) => target), channels.map(({ target }) => target));
        const live = simulate(...args, "--all-bones").filter((_, frame) => frame % 15 === 0);
        below(await gapFrom(live), 1e-4);
      }
    }
  }
});

test("a real avatar's looped walk is valid, seamless, and plays in a browser", needsData, async () => {
  const avatar = data("vrm/Godette_vrm_v4.vrm");
  const args = [avatar, "--clip", data("vrm/Walk.vrma")];
  bake(...args);
  below(await gapFrom(simulate(...args, "--no-interpolation").slice(0, -1)), 2e-5);
  const simulated = simulate(...args, "--seconds", 0)[0].bones;
  const turns = bake(...args, "--loop").filter(({ path }) => path === "rotation");
  assert.equal(turns.filter(({ node }) => simulated.has(node)).length, 16);
  for (const { values } of turns) below(degreesBetween(values[0], values.at(-1)), 2e-3);
  assert.deepEqual(await newValidationErrors(out, avatar), []);
  assert.deepEqual(await screenshotGlb(out, at("walk.png"), { frames: 2, width: 96, height: 96 }), []);
});
