// A Bedrock model at rest is the same picture whether or not it is segmented.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import zlib from "node:zlib";
import { data, needsData, scratch, succeed, write } from "./support/cli.mjs";
import { Glb } from "./support/glb.mjs";

const file = scratch();
const side = 256;
// These two of the phoenix overlap in one plane, where rounding picks the face that shows. They are left whole.
const coplanar = ["wing0", "wingtip0"];

function predict(filter, left, above, corner) {
  const miss = (value) => Math.abs(left + above - corner - value);
  const paeth = [left, above, corner].reduce((best, value) => (miss(value) < miss(best) ? value : best));
  return [0, left, above, (left + above) >> 1, paeth][filter];
}

/** One array of channels for each pixel of an 8-bit PNG with a single data chunk. */
function readPixels(path) {
  const png = fs.readFileSync(path);
  const rows = zlib.inflateSync(png.subarray(png.indexOf("IDAT") + 4));
  const stride = rows.length / side - 1;
  const channels = stride / side;
  const bytes = new Uint8Array(side * stride);
  const at = (x, y) => (x < 0 || y < 0 ? 0 : bytes[y * stride + x]);
  for (let y = 0; y < side; y++) {
    const row = rows.subarray(y * (stride + 1));
    for (let x = 0; x < stride; x++)
      bytes[y * stride + x] = row[x + 1] + predict(row[0], at(x - channels, y), at(x, y - 1), at(x - channels, y - 1));
  }
  return Array.from({ length: side * side }, (_, i) => bytes.subarray(i * channels, (i + 1) * channels));
}

function render(model, chains, view) {
  const physics = write(file("physics.json"), { chains });
  const still = ["--motion", "still", "--seconds", 0.02, "--size", side, "--view", view];
  succeed(["render", model, "--physics", physics, ...still, "-o", file("out.png")]);
  return readPixels(file("out.png"));
}

/** Cuts every other bone with cubes at once. */
function assertSamePicture(t, model) {
  succeed(["convert", model, "--to", "glb", "-o", file("whole.glb")]);
  const bones = Glb.read(file("whole.glb")).json.nodes.filter(({ name, mesh }) => mesh >= 0 && !coplanar.includes(name));
  const whole = bones.map(({ name }) => ({ bones: [name], gravity: 0 }));
  const cut = whole.map((chain, i) => ({ ...chain, segments: 8 - (i % 7), axis: ["auto", "x", "y", "z"][i % 4] }));
  for (const view of ["-50,25", "140,-20"]) {
    const [before, after] = [render(model, whole, view), render(model, cut, view)];
    const differ = (a, b) => a.some((value, channel) => Math.abs(value - b[channel]) > 1);
    const covered = before.filter((pixel) => differ(pixel, before[0])).length;
    const strays = before.filter((pixel, i) => differ(pixel, after[i])).length;
    t.diagnostic(`${model.split("/").at(-1)} from ${view}: ${strays} of ${covered} pixels differ`);
    assert.ok(covered > 2000 && strays <= covered / 200);
  }
}

test("the sample tail", (t) => {
  succeed(["sample", "blockbench", "-o", file("sample")]);
  assertSamePicture(t, file("sample/pack/data/sample/attachment/geo/tail.geo.json"));
});

test("real models", needsData, (t) => {
  for (const name of ["raccoon", "gecko_armor", "gecko_habitat", "gremlin", "phoenix", "robot", "shapeshifter", "campghost"])
    assertSamePicture(t, data(`bedrock/${name}.geo.json`));
});
