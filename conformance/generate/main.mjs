// Writes the vectors: node conformance/generate/main.mjs [FOLDER]
import path from "node:path";
import { write } from "../../tests/node/support/cli.mjs";
import { turn, vrmHumanoid } from "../../tests/node/support/glb.mjs";
import { FPS, vectorsFolder } from "../vectors.mjs";
import { cases, motion } from "./cases.mjs";
import { play } from "./reference.mjs";

const SECONDS = 2;
const FRAMES_BETWEEN_SAMPLES = 4;
const TOLERANCE_METRES = 0.0001;

function humanoid() {
  const permissions = { avatarPermission: "everyone", commercialUsage: "corporation", allowRedistribution: true, modification: "allowModificationRedistribution" };
  return vrmHumanoid({ name: "Conformance vector", ...permissions });
}

function addSleeve(glb, constraint) {
  const [[kind, settings]] = Object.entries(constraint);
  const extension = { specVersion: "1.0", constraint: { [kind]: { ...settings, source: glb.indexOf(settings.source) } } };
  glb.addNode("sleeve", "spine", { translation: [0.2, 0, 0], rotation: turn([0, 0.6, 0.8], 0.3), extensions: { VRMC_node_constraint: extension } });
  return "sleeve";
}

function listColliders(node, { shapes = [], extended }) {
  if (!extended) return shapes.map((shape) => ({ node, shape }));
  const outOfReach = { sphere: { offset: [0, -10000, 0], radius: 0 } };
  return [{ node, shape: outOfReach, extensions: { VRMC_springBone_extended_collider: { specVersion: "1.0", shape: extended } } }];
}

function build(vector) {
  const glb = humanoid();
  const names = Array.from({ length: vector.bones + 1 }, (_, i) => `strand${i}`);
  const parent = vector.constraint ? addSleeve(glb, vector.constraint) : "head";
  const step = vector.bones === 1 ? [0, -0.2, -0.05] : [0, -0.08, -0.02];
  const nodes = glb.addChain(names, parent, step, vector.constraint ? [0.2, 0.05, 0.05] : [0, 0.1, -0.12]);
  for (const node of nodes) glb.json.nodes[node].rotation = turn([0, 0.6, 0.8], 0.1);
  const joints = nodes.map((node, i) => (i < vector.bones ? { node, ...vector.joint, ...vector.vary?.(i) } : { node }));
  const spring = { joints, center: vector.center && glb.indexOf(vector.center) };
  const springBone = (glb.json.extensions.VRMC_springBone = { specVersion: "1.0", springs: [spring] });
  const colliders = listColliders(glb.indexOf("spine"), vector);
  if (colliders.length) {
    Object.assign(springBone, { colliders, colliderGroups: [{ colliders: [...colliders.keys()] }] });
    spring.colliderGroups = [0];
  }
  glb.json.extensionsUsed = [...new Set(JSON.stringify(glb.json).match(/VRMC_\w+/g))];
  return { glb: glb.addClip("motion", SECONDS, motion, FPS), names };
}

/** From the file's own 32-bit keys, as a player reads them. */
function posesOf(glb) {
  const channels = glb.readClip("motion");
  return channels[0].times.map((_, frame) => channels.map(({ node, path, values }) => ({ bone: node, path, value: values[frame] })));
}

const folder = process.argv[2] ?? vectorsFolder;
const writeCsv = (name, header, rows) => write(path.join(folder, name), `${[header, ...rows].join("\n")}\n`);
const timeOf = (frame) => (frame / FPS).toFixed(6);

for (const vector of cases) {
  const { glb, names } = build(vector);
  glb.write(path.join(folder, `${vector.name}.vrm`));
  const rows = play(glb.json, posesOf(glb), 1 / FPS).flatMap((positions, frame) =>
    frame % FRAMES_BETWEEN_SAMPLES ? [] : names.map((name) => [timeOf(frame), name, ...positions.get(name).map((value) => value.toFixed(7))]),
  );
  writeCsv(`${vector.name}.csv`, "time,bone,x,y,z", rows);
}
const keys = posesOf(build(cases[0]).glb).flatMap((pose, frame) =>
  pose.map(({ bone, path, value }) => [timeOf(frame), bone, path, ...[0, 1, 2, 3].map((i) => value[i]?.toPrecision(9) ?? "")]),
);
writeCsv("motion.csv", "time,bone,path,x,y,z,w", keys);
writeCsv("index.csv", "name,tolerance", cases.map(({ name }) => [name, TOLERANCE_METRES]));
