// The `spring` model beside @pixiv/three-vrm, joint by joint.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { createVRMAnimationClip } from "@pixiv/three-vrm-animation";
import { data, degreesBetween, largestGap, needsData, scratch, simulate } from "./support/cli.mjs";
import { Glb, turn, vrmHumanoid } from "./support/glb.mjs";
import { withoutMissingBones } from "./support/humanoids.mjs";
import { captureFrame, loadInThree, poser } from "./support/three.mjs";

const at = scratch();
const TOLERANCE = 0.0005;
const LEAF_TAIL = 0.07;

/** `pose(time)` animates the scene. */
function compare(t, args, gltf, pose, settled = false) {
  const ours = simulate(...args, "--seconds", 4, "--no-interpolation", ...(settled ? [] : ["--no-warm"]));
  const springs = gltf.userData.vrm.springBoneManager;
  const theirs = ours.map(({ time }, frame) => {
    pose(frame / 60);
    gltf.scene.updateMatrixWorld(true);
    if (frame === 0) springs.reset();
    for (let steps = frame > 0 ? 1 : settled ? 600 : 0; steps > 0; steps--) springs.update(1 / 60);
    return captureFrame(gltf, time);
  });
  // A last joint's turn moves no bone, so measure it at a tail's length.
  const turns = ours.flatMap(({ bones }, i) => [...bones].map(([name, { rotation }]) => degreesBetween(rotation, theirs[i].bones.get(name).rotation)));
  const gap = Math.max(largestGap(ours, theirs), (Math.max(...turns) * Math.PI * LEAF_TAIL) / 180);
  t.diagnostic(`largest gap ${(gap * 1000).toFixed(4)} mm`);
  assert.equal(ours.length, 241);
  assert.ok(gap < TOLERANCE, `${gap} m`);
}

for (const name of ["Walk", "Run"]) {
  test(`a real VRM 0.x avatar playing ${name}.vrma`, needsData, async (t) => {
    const avatar = data("vrm/Godette_vrm_v4.vrm");
    const gltf = await loadInThree(avatar);
    const { vrm } = gltf.userData;
    const motion = withoutMissingBones(data(`vrm/${name}.vrma`), vrm).write(at(`${name}.vrma`));
    const clip = createVRMAnimationClip((await loadInThree(motion)).userData.vrmAnimations[0], vrm);
    const poseClip = poser(gltf, clip);
    const hips = vrm.humanoid.getNormalizedBoneNode("hips").position;
    const hipsAt = (time) => (poseClip(time), hips.clone());
    const travel = hipsAt(clip.duration).sub(hipsAt(0)).setY(0);
    compare(t, [avatar, "--clip", motion], gltf, (time) => {
      const plays = Math.max(0, Math.ceil(time / clip.duration - 1e-6) - 1);
      poseClip(time - plays * clip.duration);
      gltf.scene.position.copy(travel).multiplyScalar(plays);
      vrm.humanoid.update();
    });
  });
}

// three-vrm 3.5.5 measures a joint's length from its head, which the joints above have just moved, to its child,
// whose matrix is from before that. From a chain's second joint on, the length is then wrong in fast motion.
// Refreshing the child gives the step of the VRM specification; nothing else in three-vrm is touched.
function refreshChildren(gltf) {
  for (const joint of gltf.userData.vrm.springBoneManager.joints) {
    const update = joint.update.bind(joint);
    joint.update = (dt) => {
      joint.child?.updateWorldMatrix(true, false);
      update(dt);
    };
  }
  return gltf;
}

const strand = [1, 2, 3, 4, 5, 6].map((i) => `strand${i}`);

function dance(glb, hips, head, height) {
  const sway = (time) => [0.25 * Math.sin(5 * time), height + 0.05 * Math.sin(9 * time), 0.3 * Math.sin(3 * time)];
  return glb.addClip("dance", 4, [
    { node: hips, path: "translation", at: sway },
    { node: hips, path: "rotation", at: (time) => turn([0, 1, 0], 0.8 * Math.sin(2 * time)) },
    { node: head, path: "rotation", at: (time) => turn([0.6, 0, 0.8], 0.4 * Math.sin(6 * time)) },
  ]);
}

function humanoid() {
  const glb = vrmHumanoid({ name: "Rig" });
  glb.json.extensionsUsed = ["VRMC_vrm", "VRMC_springBone", "VRMC_springBone_extended_collider"];
  glb.addChain(strand, "head", [0, -0.08, -0.01], [0, 0.1, -0.12]);
  return dance(glb, "hips", "head", 1);
}

function writeVrm(name, { shape, extended, center, joints = strand }) {
  const glb = humanoid();
  // Only joints are bent: three-vrm takes a joint's axis from its child's own translation, past any skipped node.
  for (const bone of joints.slice(1)) glb.json.nodes[glb.indexOf(bone)].rotation = turn([0, 0.6, 0.8], 0.15);
  const collider = { node: glb.indexOf("spine"), shape: shape ?? { sphere: { offset: [0, 9, 0], radius: 0.01 } } };
  if (extended) collider.extensions = { VRMC_springBone_extended_collider: { specVersion: "1.0", shape: extended } };
  const joint = (bone, i) => ({ node: glb.indexOf(bone), stiffness: 1.2 - 0.1 * i, dragForce: 0.35 + 0.03 * i, gravityPower: 0.3, gravityDir: [0, -1, 0.2], hitRadius: 0.02 });
  glb.json.extensions.VRMC_springBone = {
    specVersion: "1.0",
    colliders: [collider],
    colliderGroups: [{ colliders: [0] }],
    springs: [{ joints: joints.map(joint), colliderGroups: [0], center: center && glb.indexOf(center) }],
  };
  return glb.write(at(`${name}.vrm`));
}

const sphere = { sphere: { offset: [0.01, 0.05, -0.03], radius: 0.11 } };
const rigs = {
  "no collider": {},
  sphere: { shape: sphere },
  capsule: { shape: { capsule: { offset: [-0.15, 0.05, -0.04], tail: [0.15, 0.1, -0.04], radius: 0.08 } } },
  plane: { extended: { plane: { offset: [0, 0, -0.12], normal: [0, 0, -1] } } },
  "inside sphere": { extended: { sphere: { offset: [0, 0.1, -0.14], radius: 0.14, inside: true } } },
  "inside capsule": { extended: { capsule: { offset: [0, 0.35, -0.12], tail: [0, -0.05, -0.14], radius: 0.11, inside: true } } },
  center: { center: "hips" },
  "center and a sphere": { center: "hips", shape: sphere },
  "skipped nodes": { joints: [strand[0], strand[2], strand[5]] },
};

async function compareRig(t, rig, prepare) {
  const file = writeVrm("rig", rig);
  const gltf = prepare(await loadInThree(file));
  // Where nodes are skipped, three-vrm starts its tail too near the head, so both settle first.
  compare(t, [file], gltf, poser(gltf, "dance"), Boolean(rig.joints));
  const effect = largestGap(simulate(file), simulate(writeVrm("plain", { joints: rig.joints })));
  if (rig.shape || rig.extended || rig.center) assert.ok(effect > 10 * TOLERANCE, `the feature moves it by only ${effect} m`);
}

for (const [name, rig] of Object.entries(rigs)) {
  test(`a generated VRM 1.0 chain: ${name}`, (t) => compareRig(t, rig, refreshChildren));
  test(`one long joint, with three-vrm as it is: ${name}`, (t) => compareRig(t, { ...rig, joints: [strand[0], strand[4]] }, (gltf) => gltf));
}

test("another tool's VRM 1.0 rigs", needsData, async (t) => {
  for (const name of fs.readdirSync(data("vrm/generated")).filter((name) => name.includes("_collider_"))) {
    const glb = Glb.read(data(`vrm/generated/${name}`));
    const { hips, head } = glb.json.extensions.VRMC_vrm.humanoid.humanBones;
    const [hipsNode, headNode] = [glb.json.nodes[hips.node], glb.json.nodes[head.node]];
    const file = dance(glb, hipsNode.name, headNode.name, hipsNode.translation[1]).write(at(name));
    const gltf = refreshChildren(await loadInThree(file));
    compare(t, [file, "--clip", "dance"], gltf, poser(gltf, "dance"));
  }
});
