// A ponytail on a character who sets off at a run, with no files and no renderer.
import { init, POSE_STRIDE, Rig, World } from "tassel";

await init();
const rig = Rig.create({
  bones: [
    { name: "Head", rest: { translation: [0, 1.6, 0] } },
    { name: "Hair", parent: "Head", rest: { translation: [0, 0, -0.1] } },
    { name: "Tip", parent: "Hair", rest: { translation: [0, -0.3, 0] } },
  ],
  groups: [{ solver: "spring", root: "Hair", params: { stiffness: 1.5, drag: 0.4 } }],
});
const world = new World();
const runner = world.createInstance(rig);

for (let frame = 0; frame < 60; frame++) {
  runner.setRoot({ position: [0, 0, frame * 0.03] });
  world.update(1 / 60);
}
const at = rig.findBone("Hair") * POSE_STRIDE;
console.log("The hair's rotation:", ...runner.getPose().subarray(at + 3, at + 7));
