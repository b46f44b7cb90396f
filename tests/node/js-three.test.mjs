// tassel/three, against the native command line and three-vrm.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { contentHash, init, LineKind, POSE_STRIDE, Rig } from "tassel";
import { attach, Crowd, PhysicsHelper, replaceSpringBones, skeletonOf } from "tassel/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { data, distance, largestGap, needsData, scratch, simulate, write } from "./support/cli.mjs";
import { hangingChain, turn } from "./support/glb.mjs";
import { captureFrame, loadInThree } from "./support/three.mjs";

await init();
const at = scratch();
const DT = 1 / 60;
// A time budget would make results depend on the machine's load.
const exact = { maxMillisecondsPerFrame: 0 };
const rigFile = (group) => ({ version: 1, groups: [{ model: "spring", root: "Hair_1", ...group }] });
const sideways = rigFile({ gravityPower: 2, gravityDir: [1, 0, 0] });
const worldPosition = (object) => object.getWorldPosition(new THREE.Vector3()).toArray();
const near = (a, b, limit = 1e-4) => assert.ok(distance(a, b) < limit, `${a} is not ${b}`);
const run = (target, frames, each) => {
  for (let frame = 0; frame < frames; frame++) {
    each?.(frame);
    target.update(DT);
  }
};

for (const [model, group] of Object.entries({ spring: {}, whip: { bearer: "Head" }, verlet: {} })) {
  test(`${model} moves as in \`tassel simulate\``, async () => {
    const file = hangingChain().write(at("chain.glb"));
    const physics = rigFile({ model, ...group });
    const gltf = await loadInThree(file);
    const character = await attach(gltf, { physics, ...exact });
    const mixer = new THREE.AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).play();
    const frames = Array.from({ length: 91 }, (_, frame) => {
      mixer.update(frame && DT);
      character.update(frame && DT);
      return captureFrame(gltf, frame * DT);
    });
    const native = simulate(file, "--physics", write(at("chain.tassel.json"), physics), "--seconds", 1.5);
    assert.ok(largestGap(native, frames) < 1e-4);
    assert.ok(
      frames.some(({ bones }) => Math.abs(bones.get("Hair_5").position[0] - bones.get("Head").position[0]) > 0.02),
    );
  });
}

test("output never becomes input: not on idle bones, nor through a clip that fades in and stops", async () => {
  const nod = [{ node: "Hair_1", path: "rotation", at: () => turn([1, 0, 0], 0.5) }];
  const gltf = await loadInThree(hangingChain().addClip("nod", 1, nod).bytes());
  const character = await attach(gltf, { physics: sideways, ...exact });
  const direction = () =>
    new THREE.Vector3(...worldPosition(gltf.bones.get("Hair_2")))
      .sub(gltf.bones.get("Hair_1").getWorldPosition(new THREE.Vector3()))
      .normalize()
      .toArray();
  // Stiffness and gravity are equal, so the first bone rests at 45°. Fed back, it would creep on to 90°.
  const balanced = [Math.SQRT1_2, -Math.SQRT1_2, 0];
  run(character, 120);
  near(direction(), balanced, 1e-3);
  const mixer = new THREE.AnimationMixer(gltf.scene);
  mixer.clipAction(gltf.animations[1]).fadeIn(0.5).play();
  run(character, 120, () => mixer.update(DT));
  near(direction(), [Math.SQRT1_2, -Math.SQRT1_2 * Math.cos(0.5), -Math.SQRT1_2 * Math.sin(0.5)], 1e-3);
  mixer.stopAllAction();
  run(character, 120);
  near(direction(), balanced, 1e-3);
  character.dispose();
  near(direction(), [0, -1, 0]);
  assert.throws(() => character.update(DT), { code: "stale" });
});

test("`springbone` names with dots need no physics file, in a glTF or a bare object", async () => {
  const glb = hangingChain(["Hair_springBone.L", "Hair_springBone.L.001", "Hair_springBone.L_end"]).bytes();
  const tips = [];
  for (const pick of [(gltf) => gltf, (gltf) => gltf.scene]) {
    const gltf = await loadInThree(glb);
    const character = await attach(pick(gltf), exact);
    assert.equal(character.instance.rig.groups[0].name, "Hair_springBone.L");
    run(character, 10, (frame) => (gltf.scene.position.x = frame / 30));
    tips.push(worldPosition(gltf.bones.get("Hair_springBone.L_end")));
  }
  assert.ok(tips[0][0] < 0.29, "the tip trails");
  assert.deepEqual(tips[1], tips[0]);
});

test("a crowd moves clones apart, shares a rig, and hands culled bones back", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  const crowd = new Crowd(exact);
  const rig = Rig.create({ bones: skeletonOf(gltf.scene), groups: [{ solver: "spring", root: "Hair_1" }] });
  const [still, walking, far] = [
    crowd.attach(gltf, { physics: rigFile(), object: clone(gltf.scene) }),
    crowd.attach(clone(gltf.scene), { rig }),
    crowd.attach(clone(gltf.scene), { rig }),
  ];
  const carrier = new THREE.Group().add(walking.object);
  far.object.position.z = 100;
  crowd.setCulling({ maxDistance: 50 });
  run(crowd, 40, (frame) => (carrier.position.x = frame / 30));
  const tip = ({ object }) => object.getObjectByName("Hair_5");
  near(worldPosition(tip(still)), [0, 1.2, 0]);
  assert.ok(worldPosition(tip(walking))[0] < carrier.position.x - 0.05);
  far.object.getObjectByName("Hair_4").rotation.z = Math.PI / 2;
  run(crowd, 1);
  near(worldPosition(tip(far)), [0.1, 1.3, 100]);
  assert.throws(() => still.update(DT), /crowd\.update/);
  crowd.dispose();
  assert.equal(crowd.characters.length, 0);
});

test("characters from one glTF share a rig until the last is gone, unless their physics differs", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  const crowd = new Crowd(exact);
  const physics = rigFile();
  const spawn = () => crowd.attach(gltf, { physics, object: clone(gltf.scene) });
  const [first, second] = [spawn(), spawn()];
  const { rig } = first.instance;
  assert.equal(second.instance.rig, rig);
  first.instance.setParam("drag", 0.25);
  assert.equal(second.instance.getParam("drag", 0), 0.5);
  first.dispose();
  crowd.attach(clone(gltf.scene), { rig }).dispose();
  second.dispose();
  assert.ok(rig.disposed);
  assert.equal(spawn().instance.getParam("drag", 0), 0.5);
  physics.groups[0].drag = 0.75;
  assert.equal(spawn().instance.getParam("drag", 0), 0.75);
});

test("a bare object may have unnamed groups above its bones", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  gltf.scene.name = "";
  const character = await attach(new THREE.Group().add(gltf.scene), { physics: sideways, ...exact });
  run(character, 120);
  const [top, below] = ["Hair_1", "Hair_2"].map((name) => worldPosition(gltf.bones.get(name)));
  near(below, [top[0] + 0.1 * Math.SQRT1_2, top[1] - 0.1 * Math.SQRT1_2, top[2]], 1e-3);
});

test("a clone that has lost a child keeps its bones", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  gltf.scene.add(Object.assign(new THREE.Group(), { name: "Hat" })).children.reverse();
  const object = clone(gltf.scene);
  object.getObjectByName("Hat").removeFromParent();
  const { bones, instance } = await attach(gltf, { physics: rigFile(), object });
  assert.equal(bones[instance.rig.findBone("Hair_5")], object.getObjectByName("Hair_5"));
});

test("`set` lets a model's own physics hit the world's colliders", async () => {
  const gltf = await loadInThree(hangingChain(["A_springbone", "B_springbone"]).bytes());
  const set = { collisionLayers: ["level"], gravityPower: 2, gravityDir: [1, 0, 0] };
  const character = await attach(gltf, { set, ...exact });
  character.world.createCollider({ shape: "plane", normal: [-1, 0, 0], layers: ["level"] }, [0.02, 0, 0]);
  run(character, 120);
  near([worldPosition(gltf.bones.get("B_springbone"))[0]], [0.02], 2e-3);
});

test("Decentraland metadata needs the model's bytes only to choose among entries", async () => {
  const bytes = hangingChain(["A_springbone", "B_springbone"]).bytes();
  const gltf = await loadInThree(bytes);
  const entry = (drag) => ({
    A_springbone: { stiffness: 1, gravityPower: 0, gravityDir: [0, -1, 0], drag, isRoot: true },
  });
  const physics = { version: 1, models: { [contentHash(bytes)]: entry(0.25) } };
  const alone = await attach(gltf, { physics });
  assert.deepEqual([alone.instance.getParam("drag", 0), alone.warnings], [0.25, []]);
  physics.models = { [contentHash("another")]: entry(0.75), ...physics.models };
  await assert.rejects(attach(gltf, { physics }), /Give the model's file as `bytes`/);
  await assert.rejects(attach(gltf.scene, { physics }), /Give the model's file as `bytes`/);
  assert.equal((await attach(gltf, { physics, bytes })).instance.getParam("drag", 0), 0.25);
});

test("after a restore, the bones as they stand are the input", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  const character = await attach(gltf, { physics: sideways, ...exact });
  run(character, 1);
  const snapshot = character.world.snapshot();
  gltf.bones.get("Head").rotation.z = 1;
  run(character, 240);
  const tilted = worldPosition(gltf.bones.get("Hair_5"));
  character.world.restore(snapshot);
  run(character, 240);
  near(worldPosition(gltf.bones.get("Hair_5")), tilted, 1e-3);
});

test("a change to any one number of a bone arrives, and a matrix that replaces a bone's own is written", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  const character = await attach(gltf, { physics: rigFile({ stiffness: 4 }), ...exact });
  const [head, hair] = ["Head", "Hair_2"].map((name) => gltf.bones.get(name));
  const at = POSE_STRIDE * character.instance.rig.findBone("Head");
  for (const part of [head.position, head.quaternion, head.scale]) {
    for (const axis of part.isQuaternion ? "xyzw" : "xyz") {
      part[axis] += 2 ** -12;
      run(character, 1);
      const given = [...head.position, ...head.quaternion, ...head.scale];
      assert.deepEqual(character.instance.getPose().slice(at, at + POSE_STRIDE), Float32Array.from(given));
    }
  }
  hair.matrix = new THREE.Matrix4();
  hair.position.y = -0.25;
  run(character, 1);
  near(hair.matrix.elements.slice(12, 15), [0, -0.25, 0]);
});

test("a bone that its owner drives by `matrix` moves the hair as one posed by its parts does", async () => {
  const tips = [];
  for (const byMatrix of [false, true]) {
    const gltf = await loadInThree(hangingChain().bytes());
    const head = gltf.bones.get("Head");
    head.matrixAutoUpdate = !byMatrix;
    const character = await attach(gltf, { physics: rigFile(), ...exact });
    run(character, 10, (frame) => {
      if (byMatrix) head.matrix.makeRotationZ(frame / 10).setPosition(head.position);
      else head.rotation.z = frame / 10;
    });
    tips.push(worldPosition(gltf.bones.get("Hair_5")));
  }
  assert.ok(tips[0][0] > 0.05);
  near(tips[1], tips[0]);
});

test("a bad pose is skipped without an exception, and setRig keeps the motion", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  const character = await attach(gltf, { physics: sideways, ...exact });
  run(character, 5);
  const bent = worldPosition(gltf.bones.get("Hair_5"));
  gltf.bones.get("Head").position.x = NaN;
  assert.equal(character.update(DT).skippedPoses, 1);
  gltf.bones.get("Head").position.x = 0;
  const groups = [{ solver: "spring", root: "Hair_1", params: { gravityPower: 2, gravityDir: [1, 0, 0] } }];
  character.setRig(Rig.create({ bones: skeletonOf(gltf.scene), groups, settings: { prewarm: false } }));
  run(character, 1);
  near(worldPosition(gltf.bones.get("Hair_5")), bent, 1e-3);
});

test("what cannot work is refused with a reason", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  await assert.rejects(attach(gltf), { code: "not-found", message: /Give `physics` or a `rig`/ });
  await assert.rejects(attach(gltf, { physics: rigFile({ root: "Hair_9" }) }), /Hair_9/);
  await assert.rejects(attach({ scene: gltf.scene }), /what GLTFLoader gave you/);
  await assert.rejects(attach(undefined), /what GLTFLoader gave you/);
  assert.throws(() => new Crowd().attach(gltf, { phisics: rigFile() }), /no option "phisics"/);
  await assert.rejects(replaceSpringBones(gltf), /VRMLoaderPlugin/);
  const loose = Rig.create({
    bones: [{ name: "Hair_1" }, { name: "Hair_2", parent: 0 }],
    groups: [{ solver: "spring", root: 0 }],
  });
  await assert.rejects(attach(gltf, { rig: loose, set: { drag: 1 } }), /used as it is/);
  await assert.rejects(attach(gltf, { rig: loose }), /"Hair_1" directly below the attached object/);
});

test("the helper draws where the bones and colliders are", async () => {
  const gltf = await loadInThree(hangingChain().bytes());
  gltf.scene.position.set(1e5, 0, 0);
  const character = await attach(gltf, { physics: sideways, ...exact });
  const helper = new PhysicsHelper(character, LineKind.bone);
  const scene = new THREE.Scene().add(gltf.scene.add(helper));
  const points = () => {
    run(character, 1);
    scene.updateMatrixWorld();
    const { attributes, drawRange } = helper.geometry;
    return Array.from({ length: drawRange.count }, (_, i) =>
      new THREE.Vector3().fromBufferAttribute(attributes.position, i).applyMatrix4(helper.matrixWorld).toArray(),
    );
  };
  near(points().at(-1), worldPosition(gltf.bones.get("Hair_5")));
  character.world.createCollider({ shape: "sphere", radius: 2 }, [1e5, 5, 0]);
  helper.kinds = LineKind.collider;
  near([distance(points().at(-1), [1e5, 5, 0])], [2]);
  character.dispose();
  scene.updateMatrixWorld();
  assert.equal(helper.geometry.drawRange.count, 0);
});

test("it stands in for three-vrm's manager on a real avatar, within 0.5 mm", needsData, async () => {
  const bytes = fs.readFileSync(data("vrm/Godette_vrm_v4.vrm"));
  const [theirs, ours] = [await loadInThree(bytes), await loadInThree(bytes)];
  const original = ours.userData.vrm.springBoneManager;
  const character = await replaceSpringBones(ours, { ...exact, interpolate: false });
  const pose = ({ scene, userData: { vrm } }, time) => {
    scene.position.x = 0.2 * Math.sin(5 * time);
    vrm.humanoid.getNormalizedBoneNode("head").rotation.y = 0.5 * Math.sin(4 * time);
    vrm.humanoid.update();
    scene.updateMatrixWorld(true);
  };
  // three-vrm starts from the rest pose, and Tassel from the settled one.
  for (let frame = 0; frame < 600; frame++)
    for (const gltf of [theirs, ours]) (pose(gltf, 0), gltf.userData.vrm.update(DT));
  const [a, b] = [theirs, ours].map((gltf) =>
    Array.from({ length: 120 }, (_, frame) => {
      pose(gltf, frame * DT);
      gltf.userData.vrm.update(DT);
      gltf.scene.updateMatrixWorld(true);
      return captureFrame(gltf, frame * DT);
    }),
  );
  assert.ok(largestGap(a, b) < 5e-4, `${largestGap(a, b)} m`);
  ours.userData.vrm.springBoneManager.reset();
  ours.userData.vrm.springBoneManager.setInitState();
  character.dispose();
  assert.equal(ours.userData.vrm.springBoneManager, original);
});
