// Loads and plays models in three.js under Node, as a peer to compare against.
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Glb } from "./glb.mjs";

/**
 * A GLB, VRM or .vrma, from a path or from bytes. Beside three.js's own fields it has `bones`, a Map from each
 * node's name as the file spells it. A VRM is in `userData.vrm`, unless `vrm` is false: three-vrm keeps clips from
 * moving its spring bones. Textures are blank: Node decodes no image.
 */
export async function loadInThree(source, { vrm = true } = {}) {
  const glb = Glb.read(source);
  const loader = new GLTFLoader();
  loader.register((parser) => {
    parser.loadTextureImage = async () => new THREE.Texture();
    return vrm ? new VRMLoaderPlugin(parser) : { name: "blank textures" };
  });
  loader.register((parser) => new VRMAnimationLoaderPlugin(parser));
  const gltf = await loader.parseAsync(new Uint8Array(glb.bytes()).buffer, "");
  const nodes = await gltf.parser.getDependencies("node");
  gltf.bones = new Map(nodes.map((node, index) => [glb.json.nodes[index].name || `node_${index}`, node]));
  gltf.scene.updateMatrixWorld(true);
  return gltf;
}

/** Gives a function that poses the scene at a time. `clip` is a name or an AnimationClip; its end holds. */
export function poser(gltf, clip) {
  const found = typeof clip === "string" ? THREE.AnimationClip.findByName(gltf.animations, clip) : clip;
  if (!found) throw new Error(`there is no clip "${clip}"`);
  const mixer = new THREE.AnimationMixer(gltf.scene);
  const action = mixer.clipAction(found).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  return (time) => {
    action.reset().play();
    mixer.setTime(time);
    gltf.scene.updateMatrixWorld(true);
  };
}

/** The scene as it stands, in the shape of one of `simulate`'s frames. */
export function captureFrame(gltf, time) {
  const place = (node) => ({
    position: node.getWorldPosition(new THREE.Vector3()).toArray(),
    rotation: node.getWorldQuaternion(new THREE.Quaternion()).toArray(),
  });
  return { time, bones: new Map([...gltf.bones].map(([name, node]) => [name, place(node)])) };
}

/** A file's clip, as frames at these times. */
export async function playInThree(source, clip, times) {
  const gltf = await loadInThree(source, { vrm: false });
  const pose = poser(gltf, clip);
  return times.map((time) => {
    pose(time);
    return captureFrame(gltf, time);
  });
}
