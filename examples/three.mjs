// Secondary motion on a glTF in three.js. It needs no renderer, so it runs in Node too.
// Usage: node examples/three.mjs MODEL.glb PHYSICS.json
import { readFile } from "node:fs/promises";
import { AnimationMixer, Scene, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";

const [modelFile, physicsFile] = process.argv.slice(2);
const physics = await readFile(physicsFile, "utf8");
// Node decodes no images.
const loader = new GLTFLoader().register(() => ({ name: "blank", loadTexture: async () => new Texture() }));
const gltf = await loader.parseAsync(new Uint8Array(await readFile(modelFile)).buffer, "");
const scene = new Scene().add(gltf.scene);
const mixer = new AnimationMixer(gltf.scene);
if (gltf.animations.length) mixer.clipAction(gltf.animations[0]).play();

import { attach, Crowd, PhysicsHelper } from "tassel/three";

const character = await attach(gltf, { physics });

function onFrame(dt) {
  mixer.update(dt);
  character.update(dt);
}

scene.add(new PhysicsHelper(character));
character.world.setWind({ acceleration: [3, 0, 0], gustStrength: 0.5 });

for (let frame = 0; frame < 60; frame++) onFrame(1 / 60);
const tip = character.bones[character.instance.rig.groups[0].bones.at(-1)];
console.log(`${tip.name} is at`, ...tip.getWorldPosition(new Vector3()));
character.dispose();

const crowd = new Crowd();
for (let i = 0; i < 20; i++) {
  const object = clone(gltf.scene);
  object.position.x = i;
  scene.add(object);
  crowd.attach(gltf, { object, physics });
}
crowd.setCulling({ viewer: [0, 1.6, 3], maxCount: 10 });
const stats = crowd.update(1 / 60);

console.log(stats);
crowd.dispose();
