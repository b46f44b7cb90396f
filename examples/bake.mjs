// Checks, tunes and bakes a model, as the command line does.
// Usage: node examples/bake.mjs MODEL.glb PHYSICS.json OUT.glb
import { readFileSync, writeFileSync } from "node:fs";
import { bake, check, init, Model, Physics } from "tassel";

const [modelFile, physicsFile, output] = process.argv.slice(2);

await init();
const model = Model.load(readFileSync(modelFile), { name: modelFile });
const text = readFileSync(physicsFile);
for (const { severity, message, fix } of check(model, { physics: text }).findings) {
  console.error(`${severity}: ${message} ${fix}`);
}

const physics = Physics.load(model, text, { name: physicsFile });
physics.set("stiffness", 0.5);
bake(physics, { motion: "jump", loop: true });
writeFileSync(output, model.toGlb());

physics.dispose();
model.dispose();
