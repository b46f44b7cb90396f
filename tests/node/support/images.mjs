// Reads the PNGs and GIFs that `render` writes, without its codecs. A picture is `{ width, height, rgb }`.
import assert from "node:assert/strict";
import fs from "node:fs";
import zlib from "node:zlib";

function paeth(left, above, corner) {
  const miss = (value) => Math.abs(left + above - corner - value);
  return [left, above, corner].reduce((best, value) => (miss(value) < miss(best) ? value : best));
}

/** 8-bit RGB only. */
export function readPng(file) {
  const bytes = fs.readFileSync(file);
  assert.deepEqual([bytes.toString("latin1", 1, 4), bytes[24], bytes[25]], ["PNG", 8, 2]);
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const chunks = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    if (bytes.toString("latin1", at + 4, at + 8) === "IDAT") chunks.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  }
  const filtered = zlib.inflateSync(Buffer.concat(chunks));
  const row = 3 * width;
  const rgb = new Uint8Array(row * height);
  const predictors = [() => 0, (left) => left, (_, above) => above, (left, above) => (left + above) >> 1, paeth];
  for (let i = 0; i < rgb.length; i++) {
    const [x, y] = [i % row, Math.floor(i / row)];
    const before = (back) => (x >= 3 ? (rgb[i - back] ?? 0) : 0);
    rgb[i] = filtered[i + y + 1] + predictors[filtered[y * (row + 1)]](before(3), rgb[i - row] ?? 0, before(row + 3));
  }
  return { width, height, rgb };
}

function* expand(data, rootBits) {
  const clear = 1 << rootBits;
  let [table, previous, bits] = [[], null, rootBits + 1];
  for (let at = 0; ; ) {
    const code = ((data[at >> 3] | (data[(at >> 3) + 1] << 8) | (data[(at >> 3) + 2] << 16)) >> (at & 7)) & ((1 << bits) - 1);
    at += bits;
    if (code === clear + 1) return;
    if (code === clear) {
      [table, previous, bits] = [Array.from({ length: clear + 2 }, (_, index) => [index]), null, rootBits + 1];
      continue;
    }
    const string = table[code] ?? [...previous, previous[0]];
    if (previous) table.push([...previous, string[0]]);
    if (table.length === 1 << bits && bits < 12) bits++;
    yield* (previous = string);
  }
}

/** Each frame as it shows, with its `delay` in seconds. One palette and no transparency. */
export function readGif(file) {
  const bytes = fs.readFileSync(file);
  assert.equal(bytes.toString("latin1", 0, 6), "GIF89a");
  const [width, height] = [bytes.readUInt16LE(6), bytes.readUInt16LE(8)];
  let at = 13 + 3 * (2 << (bytes[10] & 7));
  const readBlocks = () => {
    const blocks = [];
    for (; bytes[at]; at += bytes[at] + 1) blocks.push(bytes.subarray(at + 1, at + 1 + bytes[at]));
    at++;
    return Buffer.concat(blocks);
  };
  const frames = [];
  for (let delay = 0; bytes[at] !== 0x3b; ) {
    if (bytes[at] === 0x21) {
      if (bytes[at + 1] === 0xf9) delay = bytes.readUInt16LE(at + 4) / 100;
      at += 2;
      readBlocks();
      continue;
    }
    const [left, top, across] = [1, 3, 5].map((offset) => bytes.readUInt16LE(at + offset));
    const rootBits = bytes[at + 10];
    at += 11;
    const rgb = frames.at(-1)?.rgb.slice() ?? new Uint8Array(3 * width * height);
    let i = 0;
    for (const index of expand(readBlocks(), rootBits)) {
      const pixel = (top + Math.floor(i / across)) * width + left + (i++ % across);
      rgb.set(bytes.subarray(13 + 3 * index, 16 + 3 * index), 3 * pixel);
    }
    frames.push({ width, height, rgb, delay });
  }
  return frames;
}

export function crop({ width, rgb }, left, top, across, down) {
  const rows = Array.from({ length: down }, (_, y) => rgb.subarray(3 * ((top + y) * width + left)).subarray(0, 3 * across));
  return { width: across, height: down, rgb: Buffer.concat(rows) };
}

/** How many pixels differ by more than `levels` in some channel. */
export function countDifferences(a, b, levels = 0) {
  assert.deepEqual([a.width, a.height], [b.width, b.height]);
  const differs = (i) => Math.abs(a.rgb[i] - b.rgb[i]) > levels;
  let count = 0;
  for (let i = 0; i < a.rgb.length; i += 3) count += differs(i) || differs(i + 1) || differs(i + 2);
  return count;
}
