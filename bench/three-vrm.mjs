// Times @pixiv/three-vrm on a scene from `tassel bench --export`. It is given the least work that moves its
// chains: the root and body bones are set, and its manager updates only the matrices that it needs.
import {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShapeCapsule,
  VRMSpringBoneColliderShapeSphere,
  VRMSpringBoneJoint,
  VRMSpringBoneManager,
} from "@pixiv/three-vrm";
import { Object3D, Vector3 } from "three";

function makeCollider({ radius, offset, tail }) {
  const shape = { radius, offset: new Vector3(...offset) };
  return new VRMSpringBoneCollider(
    tail
      ? new VRMSpringBoneColliderShapeCapsule({ ...shape, tail: new Vector3(...tail) })
      : new VRMSpringBoneColliderShapeSphere(shape),
  );
}

function place(node, { translation, rotation }) {
  node.position.fromArray(translation);
  node.quaternion.fromArray(rotation);
}

export function pose({ nodes, clip, firstFrame, home }, frame) {
  const now = clip[(frame + firstFrame) % clip.length];
  for (let i = 0; i < now.length; i++) place(nodes[i], now[i]);
  nodes[0].position.add(home);
}

/** An avatar's three.js objects, root first, for `pose`. */
export function makeSkeleton(avatar, clips) {
  const root = new Object3D();
  const bones = avatar.bones.map(() => new Object3D());
  avatar.bones.forEach((bone, i) => {
    place(bones[i], bone);
    (bones[bone.parent] ?? root).add(bones[i]);
  });
  return {
    nodes: [root, ...bones],
    clip: clips[avatar.clip],
    firstFrame: avatar.firstFrame,
    home: new Vector3(...avatar.home),
  };
}

function makeAvatar(avatar, clips) {
  const skeleton = makeSkeleton(avatar, clips);
  const [root, ...bones] = skeleton.nodes;
  const colliders = avatar.colliders.map((def) => {
    const collider = makeCollider(def);
    bones[def.bone].add(collider);
    return collider;
  });
  const manager = new VRMSpringBoneManager();
  const made = { ...skeleton, manager };
  pose(made, 0);
  root.updateMatrixWorld(true);
  const groups = colliders.length > 0 ? [{ colliders }] : [];
  for (const { root: first, ...settings } of avatar.chains) {
    for (let bone = bones[first]; bone.children.length > 0; bone = bone.children[0]) {
      manager.addJoint(new VRMSpringBoneJoint(bone, bone.children[0], settings, groups));
    }
  }
  manager.setInitState();
  return made;
}

/** Nanoseconds for one step of one joint: the lower quartile of the samples, as for our own figures. */
export function timeFrames(joints, seconds, playFrame) {
  const frames = Math.ceil(3000 / joints);
  let frame = 0;
  const sample = () => {
    const start = performance.now();
    for (const end = frame + frames; frame < end; frame++) playFrame(frame);
    return ((performance.now() - start) * 1e6) / (frames * joints);
  };
  for (let i = 0; i < 20; i++) sample(); // lets the JIT finish
  const samples = [];
  for (const end = performance.now() + seconds * 1000; samples.length < 12 || performance.now() < end; ) {
    samples.push(sample());
  }
  return samples.sort((a, b) => a - b)[Math.round((samples.length - 1) / 4)];
}

export function timeThreeVrm(scene, seconds) {
  const avatars = scene.avatars.map((avatar) => makeAvatar(avatar, scene.clips));
  const joints = avatars.reduce((sum, { manager }) => sum + manager.joints.size, 0);
  return timeFrames(joints, seconds, (frame) => {
    for (const avatar of avatars) {
      pose(avatar, frame);
      avatar.manager.update(1 / 60);
    }
  });
}
