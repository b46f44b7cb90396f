// tassel/play as a game ships it: bundled by Vite, with every download counted. tassel/three is the judge of its motion.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { attach } from "tassel/three";
import * as vite from "vite";
import { packBodies } from "../../js/build/pack.mjs";
import { Reader, unpackBodies } from "../../js/dist/play/unpack.js";
import { data, needsData, root, scratch, succeed, write } from "./support/cli.mjs";
import { hangingChain } from "./support/glb.mjs";
import { loadInThree } from "./support/three.mjs";

const at = scratch();
const exact = { maxMillisecondsPerFrame: 0 };
const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;
const hair = (group, rest) => ({ version: 2, groups: [{ root: "Hair_1", ...group }], ...rest });
const twoChains = hangingChain();
twoChains.addChain(["Lock_1", "Lock_2", "Lock_3"], "Head", [0.03, -0.1, 0]);
const chain = twoChains.write(at("chain.glb"));
let script;

before(async () => {
  fs.mkdirSync(at("node_modules"));
  fs.symlinkSync(root, at("node_modules/tassel"));
  fs.symlinkSync(path.join(root, "node_modules/three"), at("node_modules/three"));
  const input = write(at("game.js"), `export { attach, Crowd, init, loadRig } from "tassel/play";`);
  const rollupOptions = { input, external: ["three"], preserveEntrySignatures: "strict" };
  const build = { rollupOptions, modulePreload: false, assetsInlineLimit: 0 };
  const { output } = await vite.build({ root: at(), base: "./", configFile: false, logLevel: "error", build });
  const entry = output.find((chunk) => chunk.isEntry);
  const chunks = new Set([entry]);
  for (const { imports } of chunks)
    for (const chunk of output) if (imports.includes(chunk.fileName)) chunks.add(chunk);
  script = { name: entry.fileName, size: [...chunks].reduce((sum, { code }) => sum + gzipped(code), 0) };
});

let visits = 0;

/** A fresh copy of the bundle, as on a first visit. */
async function visit(t) {
  const folder = at(`visit${++visits}`);
  fs.cpSync(at("dist"), folder, { recursive: true });
  const page = { size: script.size, files: [] };
  t.mock.method(globalThis, "fetch", async (url) => {
    const bytes = fs.readFileSync(url);
    page.size += gzipped(bytes);
    page.files.push(path.basename(url.pathname).split("-")[0]);
    return new Response(bytes);
  });
  return Object.assign(page, await import(pathToFileURL(path.join(folder, script.name))));
}

/** Uses all that the parts alone can do, so that a function which was wrongly left out traps. */
function exercise(character) {
  const { world, instance, object } = character;
  world.setGround(-0.2);
  world.setWind({ acceleration: [2, 0, 0], gustStrength: 0.5 });
  const box = world.createCollider({ shape: "box", halfExtents: [0.1, 0.1, 0.1] }, [0.3, 1.3, 0]);
  const events = {
    10: () => character.teleport(),
    14: () => instance.setWeight(0.5),
    18: () => instance.addForce([0, 0, 30]),
    22: () => box.set({ enabled: false }),
    26: () => world.setCulling({ maxDistance: 0.01, fadeSeconds: 0.05 }),
    32: () => world.setCulling({}),
    36: () => character.reset(),
    40: () => instance.setParam("weight", 0.9),
    2: () => world.setViewers([[30, 0, 0]]),
    3: () => world.setDetailDistance(10),
    6: () => instance.setMode("paused"),
    8: () => instance.setMode("running"),
    44: () => (object.position.x += 500),
  };
  return Array.from({ length: 50 }, (_, frame) => {
    events[frame]?.();
    object.position.z = 0.3 * Math.sin(frame / 5);
    object.rotation.y = frame / 20;
    box.move([0.3 - frame / 100, 1.3, 0]);
    character.update(frame === 47 ? 0.5 : 1 / 60);
    return instance.getPose();
  });
}

async function assertPlaysAlike(page, model, physics) {
  const [ours, theirs] = [await loadInThree(model), await loadInThree(model)];
  const character = await page.attach(ours, { physics, ...exact });
  assert.deepEqual(exercise(character), exercise(await attach(theirs, { physics, ...exact })));
  return character;
}

const colliders = [{ shape: "capsule", name: "neck", bone: "Head", offset: [0, -0.1, 0.06], tail: [0, -0.4, 0.06], radius: 0.05 }];
const RIGS = {
  spring: hair({ model: "spring", colliders: ["neck"], collisionLayers: ["default"], limit: { pitch: 40 } }, { colliders }),
  whip: hair({ model: "whip", max_angle: 50, response: { lateral: 2 } }),
  verlet: hair(
    { model: "verlet", sharedSettings: "soft", collision: 0.02, collisionLayers: ["default"] },
    { colliders, sharedSettings: { soft: { damping: { scale: 0.2, curve: [[0, 1], [1, 0.5]] } } } },
  ),
  cloth: { version: 2, colliders, groups: [{ model: "cloth", roots: ["Hair*", "Lock_1"], collisionLayers: ["default"] }] },
};

for (const [solver, physics] of Object.entries(RIGS)) {
  test(`a game that plays a ${solver} rig file downloads under 100 KB`, async (t) => {
    const page = await visit(t);
    await assertPlaysAlike(page, chain, physics);
    t.diagnostic(`${page.size} bytes gzipped, of which JavaScript ${script.size}`);
    assert.deepEqual(page.files.sort(), ["core", solver].sort());
    assert.ok(page.size < 100_000, `${page.size} bytes`);
  });
}

test("packed code unpacks to the same bytes, whatever instructions it has", () => {
  const file = new Reader(fs.readFileSync(path.join(root, "js/dist/tassel.wasm")).subarray(8));
  const CODE_SECTION = 10;
  while (file.number() !== CODE_SECTION) file.block();
  const code = new Reader(file.block());
  const unknown = Array.from({ length: 3 * 256 }, (_, i) => Buffer.of(0, ...[[], [0xfc], [0xfd]][i >> 8], i, 0x0b));
  const bodies = [...code.list(() => code.block()), Buffer.alloc(0), ...unknown];
  assert.deepEqual(unpackBodies(new Reader(packBodies(bodies))).map((body) => Buffer.from(body)), bodies);
});

for (const [sample, name] of [["character", "sample"], ["rabbit"], ["2d"], ["flag"], ["bridge"]]) {
  test(`the sample ${sample} plays with no tools`, async (t) => {
    succeed(["sample", sample, "-o", at(sample)]);
    const [model, file] = ["glb", "tassel.json"].map((ending) => at(sample, `${name ?? sample}.${ending}`));
    const page = await visit(t);
    await assertPlaysAlike(page, model, fs.readFileSync(file));
    t.diagnostic(`${page.size} bytes gzipped: ${page.files.join(", ")}`);
    assert.ok(!page.files.includes("tassel"));
  });
}

test("each joint's own values mean what they do to the C reader", async (t) => {
  const joints = [{ bone: "Hair_1", drag: 0.1, limit: { type: "hinge" } }, { bone: "Hair_2" }, { bone: "Hair_3" }];
  const page = await visit(t);
  await assertPlaysAlike(page, chain, { version: 1, groups: [{ model: "spring", joints, limit: { angle: 20 } }] });
  assert.ok(!page.files.includes("tassel"));
});

test("a running character lives on through more solvers, and through the tools", async (t) => {
  const page = await visit(t);
  const start = async (how) => how(await loadInThree(chain), { physics: RIGS.spring, ...exact });
  const pair = [await start(page.attach), await start(attach)];
  const assertInStep = () => {
    for (const character of pair) {
      character.object.position.x += 0.1;
      for (let frame = 0; frame < 3; frame++) character.update(1 / 60);
    }
    assert.deepEqual(...pair.map(({ instance }) => instance.getPose()));
  };
  assertInStep();
  const gltf = await loadInThree(chain);
  const [rig] = await Promise.all([page.loadRig(gltf, RIGS.verlet), page.loadRig(gltf, RIGS.whip)]);
  const crowd = new page.Crowd();
  crowd.attach(gltf, { rig });
  assertInStep();
  assert.throws(() => crowd.snapshot(), /not loaded yet.*await init\(\)/);
  assert.throws(() => crowd.attach(gltf, { physics: RIGS.whip }), /loadRig/);
  await page.init();
  crowd.restore(crowd.snapshot());
  assertInStep();
  for (const resource of [crowd, rig, ...pair]) resource.dispose();
});

test("a faulty file gets the C reader's message", async (t) => {
  const page = await visit(t);
  const gltf = await loadInThree(chain);
  await assert.rejects(page.attach(gltf, { physics: hair({ model: "spring", root: "Hair1" }) }), /did you mean "Hair_1"/);
  const { warnings } = await page.attach(gltf, { physics: hair({ model: "spring", stifness: 1 }) });
  assert.match(warnings[0], /stiffness/);
});

test("a VRM's own springs load the tools", needsData, async (t) => {
  const page = await visit(t);
  await assertPlaysAlike(page, data("vrm/Godette_vrm_v4.vrm"));
  assert.deepEqual(page.files, ["tassel"]);
});
