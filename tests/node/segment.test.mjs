// `segments` on glTF models, as three.js skins and plays the result, and on Bedrock models as they are drawn.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as THREE from "three";
import { data, distance, largestGap, needsData, refuse, scratch, simulate, succeed, write } from "./support/cli.mjs";
import { Glb, turn } from "./support/glb.mjs";
import { loadInThree, playInThree, poser } from "./support/three.mjs";
import { newValidationErrors } from "./support/validate.mjs";

const file = scratch();
const physics = (bone, segments) => write(file("physics.json"), { chains: [{ bones: [bone], segments }] });

async function segment(model, bone, segments) {
  const output = file("segmented.glb");
  succeed(["convert", model, "--physics", physics(bone, segments), "--to", "glb", "-o", output]);
  assert.deepEqual(await newValidationErrors(output, model), []);
  return output;
}

async function vertices(model, clip, time) {
  const gltf = await loadInThree(model);
  if (clip) poser(gltf, clip)(time);
  const found = [];
  gltf.scene.traverse((mesh) => {
    for (let i = 0; i < (mesh.geometry?.attributes.position.count ?? 0); i++)
      found.push(mesh.localToWorld(mesh.getVertexPosition(i, new THREE.Vector3())).toArray());
  });
  return found;
}

async function assertSameVertices(model, other, tolerance, clip, time) {
  const [first, second] = [await vertices(model, clip, time), await vertices(other, clip, time)];
  assert.ok(first.length > 0 && first.length === second.length);
  for (const [i, vertex] of first.entries()) assert.ok(distance(vertex, second[i]) < tolerance, `vertex ${i}`);
}

/** A ribbon 0.8 m long that trails from the hips on one bone, whose own +Y runs along it. */
function ribbon({ skinned }) {
  const glb = new Glb();
  glb.addNode("Hips", null, { translation: [0, 1, 0], extras: { keep: "me" } });
  glb.addNode("Tail", "Hips", { rotation: turn([1, 0, 0], -Math.PI / 2) });
  glb.addNode("Bow", "Tail", { translation: [0, 0.7, 0] });
  const rows = Array.from({ length: 9 }, (_, row) => row / 10);
  const each = (value) => rows.flatMap((along) => [value(along, -0.05), value(along, 0.05)]);
  const triangles = rows.slice(1).flatMap((_, row) => [0, 1, 2, 2, 1, 3].map((corner) => 2 * row + corner));
  const attributes = {
    POSITION: glb.addAccessor(each((along, x) => (skinned ? [x, 1, -along] : [x, along, 0])), "VEC3"),
    TEXCOORD_0: glb.addAccessor(each((along, x) => [x + 0.5, along]), "VEC2"),
  };
  glb.json.meshes = [{ primitives: [{ attributes, indices: glb.addAccessor(triangles, "SCALAR", 5123) }] }];
  if (skinned) {
    attributes.JOINTS_0 = glb.addAccessor(each(() => [1, 0, 0, 0]), "VEC4", 5121);
    attributes.WEIGHTS_0 = glb.addAccessor(each((along) => (along ? [1, 0, 0, 0] : [0.5, 0.5, 0, 0])), "VEC4");
    attributes._HEAT = glb.addAccessor(each((along) => along), "SCALAR");
    glb.json.meshes[0].primitives[0].targets = [{ POSITION: glb.addAccessor(each(() => [0, 0.1, 0]), "VEC3") }];
    const hips = new THREE.Matrix4().makeTranslation(0, 1, 0);
    const binds = [hips, hips.clone().multiply(new THREE.Matrix4().makeRotationX(-Math.PI / 2))];
    const inverseBindMatrices = glb.addAccessor(binds.map((bind) => bind.invert().toArray()), "MAT4");
    glb.json.skins = [{ name: "Body", joints: [0, 1], inverseBindMatrices }];
    glb.addNode("Ribbon", null, { mesh: 0, skin: 0 });
  } else {
    glb.json.nodes[1].mesh = 0;
  }
  Object.assign(glb.json, { extensionsUsed: ["ACME_thing"], extensions: { ACME_thing: { node: 2 } } });
  return glb.addClip("wag", 1, [
    { node: "Tail", path: "rotation", at: (time) => turn([1, 0, 0], time - Math.PI / 2) },
    { node: "Bow", path: "translation", at: (time) => [time / 10, 0.7, 0] },
  ]);
}

test("a skinned tail shares its weights, and loses nothing else", async () => {
  const original = ribbon({ skinned: true });
  const model = original.write(file("skinned.glb"));
  const output = await segment(model, "Tail", 4);
  await assertSameVertices(model, output, 1e-6);
  await assertSameVertices(model, output, 1e-6, "wag", 0.7);
  const times = [0, 0.3, 1];
  assert.ok(largestGap(await playInThree(model, "wag", times), await playInThree(output, "wag", times)) < 1e-6);

  const glb = Glb.read(output);
  const { attributes, targets } = glb.json.meshes[0].primitives[0];
  assert.deepEqual(glb.json.extensions, original.json.extensions);
  assert.deepEqual(glb.json.nodes[0], original.json.nodes[0]);
  assert.deepEqual(targets, original.json.meshes[0].primitives[0].targets);
  assert.equal(glb.readAccessor(attributes._HEAT).length, 18);
  assert.deepEqual(glb.json.nodes[glb.indexOf("Tail__seg4")].children, [glb.indexOf("Bow")]);

  // Slabs are 0.2 m, so rows lie in turn on a cut and in a slab's middle.
  const [joints, weights] = [glb.readAccessor(attributes.JOINTS_0), glb.readAccessor(attributes.WEIGHTS_0)];
  const shares = (row) =>
    weights[2 * row]
      .map((weight, i) => `${glb.json.nodes[glb.json.skins[0].joints[joints[2 * row][i]]].name} ${weight.toFixed(3)}`)
      .filter((share) => !share.endsWith("0.000"))
      .sort();
  assert.deepEqual(shares(0), ["Hips 0.500", "Tail 0.500"]);
  assert.deepEqual(shares(3), ["Tail__seg2 1.000"]);
  assert.deepEqual(shares(4), ["Tail__seg2 0.500", "Tail__seg3 0.500"]);
  assert.deepEqual(shares(8), ["Tail__seg4 1.000"]);
});

test("a segmented model moves the same after it is saved, and with a clip from the uncut one", async () => {
  const model = ribbon({ skinned: true }).write(file("skinned.glb"));
  const options = ["--physics", physics("Tail", 4), "--motion", "sprint", "--all-bones", "--clip"];
  const direct = simulate(model, ...options, "wag");
  assert.ok(largestGap(direct, simulate(await segment(model, "Tail", 4), ...options, "wag")) < 1e-6);
  assert.ok(largestGap(direct, simulate(model, ...options, model)) < 1e-6);
});

test("a mesh that hangs on the bone is cut, unless that would lose something", async () => {
  const rigid = ribbon({ skinned: false });
  const glb = Glb.read(await segment(rigid.write(file("rigid.glb")), "Tail", 3));
  for (const [slab, name] of ["Tail", "Tail__seg2", "Tail__seg3"].entries()) {
    const { attributes } = glb.json.meshes[glb.json.nodes[glb.indexOf(name)].mesh].primitives[0];
    const uvs = glb.readAccessor(attributes.TEXCOORD_0);
    for (const [i, [, along]] of glb.readAccessor(attributes.POSITION).entries()) {
      assert.ok(along > -1e-6 && along < 0.8 / 3 + 1e-6);
      assert.ok(Math.abs(uvs[i][1] - along - (slab * 0.8) / 3) < 1e-6);
    }
  }
  rigid.json.meshes[0].primitives[0].attributes.TEXCOORD_1 = rigid.json.meshes[0].primitives[0].attributes.TEXCOORD_0;
  refuse(["simulate", rigid.write(file("rigid.glb")), "--physics", physics("Tail", 3)], /chain 0: .*"Tail".*TEXCOORD_1/);
});

test("the Khronos fox runs as before with a segmented tail tip", needsData, async () => {
  const fox = data("gltf/Fox/glTF-Binary/Fox.glb");
  // It is about 150 units long.
  await assertSameVertices(fox, await segment(fox, "b_Tail03_014", 5), 1e-4, "Run", 0.4);
});
