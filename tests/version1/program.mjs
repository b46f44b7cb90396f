// Frozen. A program that uses the npm package: the runtime, the tools and the three.js binding.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { bake, check, init, Model, Physics, POSE_STRIDE, Rig, simulate, TasselError, World } from "tassel";
import { attach } from "tassel/three";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const rigFile = read("tail.tassel.json");
await init();

const bones = [
  { name: "Hips", rest: { translation: [0, 1, 0] } },
  { name: "Tail", parent: "Hips", rest: { translation: [0, 0, -0.1] } },
  { name: "Middle", parent: "Tail", rest: { translation: [0, -0.2, 0] } },
  { name: "Tip", parent: "Middle", rest: { translation: [0, -0.2, 0] } },
];
for (const solver of ["spring", "whip", "verlet"]) {
  const rig = Rig.create({ bones, groups: [{ solver, name: "tail", root: "Tail", params: { stiffness: 0.25 } }] });
  const world = new World({ maxMillisecondsPerFrame: 0 });
  const runner = world.createInstance(rig);
  const run = (from, to) => {
    for (let frame = from; frame < to; frame++) {
      runner.setRoot({ position: [0, 0, frame * 0.05] });
      world.update(1 / 60);
    }
    return Array.from(runner.getPose());
  };
  assert.ok(Math.abs(run(0, 10)[rig.findBone("Middle") * POSE_STRIDE + 3]) > 0.001, `${solver} swings`);
  const snapshot = world.snapshot();
  const first = run(10, 20);
  world.restore(snapshot);
  assert.deepEqual(run(10, 20), first);
  runner.setParam("stiffness", 0.5);
  assert.equal(runner.getParam("stiffness", "tail"), 0.5);
  assert.throws(() => runner.setParam("nothing", 1), TasselError);
  world.dispose();
  rig.dispose();
}

const model = Model.load(read("tail.gltf"), { name: "tail.gltf" });
assert.ok(check(model, { physics: rigFile }).findings.every(({ severity }) => severity !== "error"));
const physics = Physics.load(model, rigFile);
physics.set("drag", 0.5, "tail");
assert.match(simulate(physics, { motion: "jump", seconds: 1 }), /^time,bone,x,y,z,qx,qy,qz,qw/);
const glb = model.toGlb();
bake(physics, { motion: "sprint", seconds: 2, name: "dash" });
const baked = Model.load(model.toGlb());
// Running forward swings a hanging tail back, which is a positive turn about X.
const [x, , , w] = baked.sampleClip("dash", 1.5).subarray(baked.findBone("Tail") * POSE_STRIDE + 3);
assert.ok(x * w > 0.1);
for (const resource of [physics, baked, model]) resource.dispose();

const gltf = await new GLTFLoader().parseAsync(glb.slice().buffer, "");
const character = await attach(gltf, { physics: rigFile, maxMillisecondsPerFrame: 0 });
for (let frame = 0; frame < 60; frame++) {
  gltf.scene.position.z = frame * 0.05;
  character.update(1 / 60);
}
const tip = gltf.scene.getObjectByName("Tip").getWorldPosition(new Vector3());
assert.ok(tip.z < gltf.scene.position.z - 0.2, "the tail trails behind");
character.dispose();
