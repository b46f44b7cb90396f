// Taking over from three-vrm's spring bones, without depending on three-vrm.
import type { Object3D } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";

/** The part of three-vrm's VRMSpringBoneManager that an application drives. */
export interface SpringBoneManager {
  update(dt: number): void;
  reset(): void;
  setInitState(): void;
}

interface Vrm {
  springBoneManager?: SpringBoneManager & { joints?: Iterable<{ bone: Object3D }> };
}

/** @internal Puts `manager` in the place of three-vrm's own, if it has one, and gives the function that undoes it. */
export function takeOver(gltf: GLTF, manager: SpringBoneManager): (() => void) | undefined {
  const vrm = gltf.userData.vrm as Vrm | undefined;
  if (!vrm) return undefined;
  const original = vrm.springBoneManager;
  const bones = Array.from(original?.joints ?? [], ({ bone }) => bone);
  // Whatever three-vrm has simulated so far would otherwise be read as the animated pose.
  original?.reset();
  for (const bone of bones) bone.matrixAutoUpdate = true;
  // Code that walks three-vrm's joints or colliders finds none, and carries on.
  vrm.springBoneManager = Object.assign(manager, { joints: new Set<never>(), colliders: [], colliderGroups: [] });
  return () => {
    vrm.springBoneManager = original;
    for (const bone of bones) bone.matrixAutoUpdate = false;
  };
}
