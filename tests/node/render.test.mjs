import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as THREE from "three";
import { data, needsData, refuse, scratch, succeed, tassel, write } from "./support/cli.mjs";
import { Glb, hangingChain } from "./support/glb.mjs";
import { countDifferences, crop, readGif, readPng } from "./support/images.mjs";
import { loadInThree, poser } from "./support/three.mjs";

const file = scratch();
succeed(["sample", "all", "-o", file()]);
const sample = [file("sample.glb"), "--physics", file("sample.tassel.json")];
const pack = file("pack/data/sample/attachment");
const plain = ["--no-ground", "--background", "ff00ff"];

function png(...args) {
  succeed(["render", ...args, "-o", file("out.png")]);
  return readPng(file("out.png"));
}

function gif(...args) {
  succeed(["render", ...args, "-o", file("out.gif")]);
  return readGif(file("out.gif"));
}

const isDrawn = ({ width, rgb }, x, y) => rgb.subarray(3 * (y * width + x)).subarray(0, 3).join() !== "255,0,255";

/** The scene's skinned triangles, as three.js poses them. */
function trianglesOf(scene) {
  const corners = [];
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    for (let i = 0; i < (index ?? attributes.position).count; i++) {
      corners.push(mesh.getVertexPosition(index?.getX(i) ?? i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld));
    }
  });
  return corners;
}

/** The pixels whose centres they cover, seen along -Z from where they just fit 90 % of a view with slopes of 0.2. */
function silhouette(corners, side) {
  const reach = (axis, sign) => corners.reduce((most, p) => Math.max(most, sign * p[axis] + 0.18 * p.z), -Infinity);
  const [right, left, top, bottom] = [reach("x", 1), reach("x", -1), reach("y", 1), reach("y", -1)];
  const camera = new THREE.PerspectiveCamera(THREE.MathUtils.radToDeg(2 * Math.atan(0.2)), 1);
  camera.position.set((right - left) / 2, (top - bottom) / 2, Math.max(right + left, top + bottom) / 0.36);
  camera.updateMatrixWorld();
  const points = corners.map((p) => p.clone().project(camera)).map(({ x, y }) => new THREE.Vector3(x + 1, 1 - y, 0).multiplyScalar(side / 2));
  const covered = new Set();
  for (let i = 0; i < points.length; i += 3) {
    const triangle = new THREE.Triangle(...points.slice(i, i + 3));
    const { min, max } = new THREE.Box3().setFromPoints(points.slice(i, i + 3));
    for (let y = Math.round(min.y); y < max.y; y++) {
      for (let x = Math.round(min.x); x < max.x; x++) {
        if (triangle.containsPoint(new THREE.Vector3(x + 0.5, y + 0.5, 0))) covered.add(y * side + x);
      }
    }
  }
  return covered;
}

async function assertSameOutline(model, clip, time) {
  const side = 200;
  const picture = png(model, "--clip", clip, "--seconds", time, "--view", "0,0", "--size", side, ...plain);
  const gltf = await loadInThree(model, { vrm: false });
  poser(gltf, clip)(time);
  const covered = silhouette(trianglesOf(gltf.scene), 4 * side);
  assert.ok(covered.size > 16 * 2000);
  let wrong = 0;
  for (let i = 0; i < side * side; i++) {
    const [x, y] = [i % side, Math.floor(i / side)];
    const points = Array.from({ length: 16 }, (_, k) => covered.has((4 * y + (k >> 2)) * 4 * side + 4 * x + (k & 3)));
    wrong += isDrawn(picture, x, y) ? !points.includes(true) : !points.includes(false);
  }
  assert.ok(wrong <= 2, `${wrong} pixels are off the outline`);
}

test("the sample in mid-jump has the outline that three.js gives it", () => assertSameOutline(sample[0], "jump", 0.7));
test("so does the running fox", needsData, () => assertSameOutline(data("gltf/Fox/glTF-Binary/Fox.glb"), "Run", 0.4));

test("a GIF lasts as long as the clip, at any frame rate", () => {
  for (const [count, ...rate] of [[20], [24, "--fps", 30], [24, "--fps", 60], [8, "--fps", 10]]) {
    const frames = gif(...sample, "--clip", "walk", "--size", "64x48", ...rate);
    assert.deepEqual([frames.length, frames[0].width, frames[0].height], [count, 64, 48]);
    assert.equal(frames.reduce((sum, { delay }) => sum + delay, 0).toFixed(2), "0.80");
    assert.ok(frames.every(({ delay }) => delay >= 0.02));
  }
});

test("a GIF's colours are close to the PNG's, and its background is exact", () => {
  const still = [...sample, "--seconds", 0, "--skip", 0, "--size", 256];
  const [exact, [reduced]] = [png(...still), gif(...still)];
  assert.deepEqual([...reduced.rgb.subarray(0, 3)], [0xd5, 0xe2, 0xec]);
  assert.ok(countDifferences(exact, reduced, 12) < 0.01 * 256 * 256);
  assert.ok(countDifferences(exact, gif(...still, "--colors", 2)[0], 12) > 0.05 * 256 * 256);
});

test("a looping clip makes a GIF with no jump at its seam, ground included", () => {
  const frames = gif(...sample, "--clip", "run", "--size", 128);
  const changes = frames.map((frame, i) => countDifferences(frame, frames.at(i - 1), 8));
  assert.ok(changes[0] < 1.1 * Math.max(...changes.slice(1)), changes.join());
});

test("--compare shows the bare clip beside the simulated one, and --bones draws on the second", () => {
  const shot = ["--clip", "run", "--size", 128, "--compare"];
  const halves = (picture) => [0, 128].map((left) => crop(picture, left, 24, 128, 104));
  const [off, on] = halves(png(...sample, ...shot));
  assert.ok(countDifferences(off, on, 8) > 200);
  assert.equal(countDifferences(...halves(png(...sample, ...shot, "--set", "all.weight=0")), 8), 0);
  const [bare, lined] = halves(png(...sample, ...shot, "--bones"));
  assert.equal(countDifferences(bare, off), 0);
  assert.ok(countDifferences(lined, on, 8) > 300);
});

test("--strip lays out the frames of the motion", () => {
  const shot = [...sample, "--clip", "walk", "--size", 100];
  const sheet = png(...shot, "--strip");
  assert.deepEqual([sheet.width, sheet.height], [400, 200]);
  // This clip's 4 s are exact as a float, so the second round is sampled at the very same times.
  const twice = png(sample[0], "--clip", "idle", "--size", 100, "--seconds", 8, "--frames", 4);
  const cell = (index) => crop(twice, 100 * index, 0, 100, 82); // above the captions
  assert.equal(countDifferences(cell(0), cell(2), 2) + countDifferences(cell(1), cell(3), 2), 0);
  assert.ok(countDifferences(cell(0), cell(1), 40) > 300);
});

test("a sheet of a spin shows it from a new side in each frame", () => {
  const sheet = png(sample[0], "--motion", "spin", "--size", 100, "--strip", "--no-ground");
  const cells = Array.from({ length: 8 }, (_, i) => crop(sheet, 100 * (i % 4), 100 * (i >> 2), 100, 82));
  cells.forEach((cell, i) => cells.slice(0, i).forEach((earlier, j) => assert.ok(countDifferences(cell, earlier, 40) > 200, `${j}, ${i}`)));
});

test("--with plays the same clip on a second model, from the model or from a file", () => {
  const shot = ["--seconds", 0.3, "--size", 100, "--no-ground"];
  const alone = png(sample[0], "--clip", "run", ...shot);
  const skeleton = Glb.read(sample[0]);
  for (const node of skeleton.json.nodes) [node.mesh, node.skin] = [];
  skeleton.write(file("skeleton.glb"));
  for (const clip of ["run", `${sample[0]}#run`]) {
    assert.equal(countDifferences(png(file("skeleton.glb"), "--with", sample[0], "--clip", clip, ...shot), alone, 2), 0);
  }
});

test("a model with only bones shows its chains", () => {
  const physics = write(file("chain.json"), { version: 1, groups: [{ model: "spring", root: "Hair_1" }] });
  const model = hangingChain().write(file("chain.glb"));
  assert.ok(isDrawn(png(model, "--physics", physics, "--seconds", 0, "--size", 101, ...plain), 50, 50));
  refuse(["render", model, "-o", file("none.png")], /nothing to draw/);
});

function assertSegmentsDoNotShow(model, bone, t) {
  let worst = 0;
  for (const [segments, view] of [[2, "three-quarter"], [3, "back-quarter"], [5, "100,-30"], [8, "160,50"]]) {
    const physics = write(file("segments.json"), { chains: [{ bones: [bone], segments }] });
    const shot = [model, "--motion", "still", "--seconds", 0, "--no-warm", "--view", view, "--size", 256];
    worst = Math.max(worst, countDifferences(png(...shot), png(...shot, "--physics", physics), 2));
  }
  t.diagnostic(`at most ${worst} of 65,536 pixels differ`);
  assert.ok(worst <= 16);
}

test("a segmented tail at rest is the same picture", (t) => {
  fs.copyFileSync(`${pack}/textures/tail.png`, file("tail.png"));
  fs.copyFileSync(`${pack}/geo/tail.geo.json`, file("tail.geo.json"));
  assertSegmentsDoNotShow(file("tail.geo.json"), "tail", t);
});

test("so is the raccoon's", needsData, (t) => assertSegmentsDoNotShow(data("bedrock/raccoon.geo.json"), "tail", t));

test("a damaged texture is a warning, and a huge one is refused", () => {
  const texture = fs.readFileSync(`${pack}/textures/tail.png`);
  const model = write(file("bad/tail.geo.json"), fs.readFileSync(`${pack}/geo/tail.geo.json`));
  const args = ["render", model, "--size", 32, "-o", file("bad/out.png")];
  write(file("bad/tail.png"), texture.subarray(0, 200));
  assert.match(succeed(args).stderr, /is left out: its data is damaged/);
  for (const side of [8193, 60000]) {
    for (const at of [16, 20]) texture.writeUInt32BE(side, at);
    write(file("bad/tail.png"), texture);
    const glb = Glb.read(file("hair.glb"));
    const [primitive] = glb.json.meshes[0].primitives;
    primitive.attributes.TEXCOORD_0 = glb.addAccessor(glb.readAccessor(primitive.attributes.POSITION).map(([u, v]) => [u, v]), "VEC2");
    glb.json.images = [{ uri: `data:image/png;base64,${texture.toString("base64")}` }];
    glb.json.textures = [{ source: 0 }];
    glb.json.materials = [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }];
    for (const huge of [model, glb.write(file("bad/hair.glb"))]) {
      refuse(["render", huge, ...args.slice(2)], new RegExp(`${side} x ${side}.*the limit is 8192`));
    }
  }
});

test("a PNG cut short or with a wrong byte is drawn, left out or refused, and never crashes", () => {
  const texture = fs.readFileSync(`${pack}/textures/tail.png`);
  const model = write(file("cut/tail.geo.json"), fs.readFileSync(`${pack}/geo/tail.geo.json`));
  // The signature, the header and the start of the pixels' stream.
  for (let at = 0; at < 50; at++) {
    for (const bytes of [texture.subarray(0, at), texture.map((byte, i) => (i === at ? ~byte : byte))]) {
      write(file("cut/tail.png"), Buffer.from(bytes));
      const { status, stderr } = tassel(["render", model, "--size", 16, "--seconds", 0, "-o", file("cut/out.png")]);
      assert.ok(status === 0 || (status === 2 && /the limit is 8192/.test(stderr)), `byte ${at}: ${stderr}`);
    }
  }
});

test("bad options are named, and the old picture stays", () => {
  const old = write(file("old.gif"), "old");
  const cases = [
    [["--size", "512x"], /--size 512x: give pixels/],
    [["--size", 4097], /16 to 4096/],
    [["--view", "frnot"], /such as front/],
    [["--view", "0,91"], /-90 to 90/],
    [["--background", "white"], /six hex digits/],
    [["--focus", "Haed"], /Head/],
    [["--with", file("absent.glb")], /absent\.glb/],
    [["--seconds", 401], /too long for a GIF/],
    [["--strip", "--size", 4096], /the sheet would be 16384 x 8192/],
  ];
  for (const [options, message] of cases) refuse(["render", ...sample, ...options, "-o", old], message);
  refuse(["render", ...sample, "-o", file("out.jpg")], /must end in \.gif/);
  assert.equal(fs.readFileSync(old, "utf8"), "old");
});

test("a model that plays a baked clip is not told to add physics", () => {
  succeed(["rig", file("rigid-hair.glb"), "--with", file("body.glb"), "-o", file("tail.glb"), "--physics", file("tail.json")]);
  succeed(["bake", file("tail.glb"), "--physics", file("tail.json"), "--clip", "run", "-o", file("running.glb")]);
  const messages = (...args) => succeed(["render", file("running.glb"), ...args, "--size", 32, "-o", file("out.png")]).stderr;
  assert.equal(messages(), "");
  assert.equal(messages("--clip", "run.baked"), "");
  assert.match(messages("--clip", "walk"), /has no physics/);
  assert.match(messages("--motion", "jump"), /has no physics/);
});
