// Builds, reads and edits small GLBs, without the library under test.
import fs from "node:fs";
import { write } from "./cli.mjs";

const widths = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const arrayTypes = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const padded = (bytes, filler) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, filler)]);
const words = (...values) => Buffer.from(new Uint32Array(values).buffer);

export class Glb {
  constructor(json = { asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [] }], nodes: [] }, bin = Buffer.alloc(0)) {
    this.json = json;
    this.bin = bin;
  }

  /** From a path or from bytes. */
  static read(source) {
    const bytes = typeof source === "string" ? fs.readFileSync(source) : Buffer.from(source);
    const jsonEnd = 20 + bytes.readUInt32LE(12);
    return new Glb(JSON.parse(bytes.toString("utf8", 20, jsonEnd)), bytes.subarray(jsonEnd + 8));
  }

  bytes() {
    const json = padded(Buffer.from(JSON.stringify(this.json)), " ");
    const bin = padded(this.bin, 0);
    const chunks = [words(json.length, 0x4e4f534a), json, ...(bin.length ? [words(bin.length, 0x004e4942), bin] : [])];
    const body = Buffer.concat(chunks);
    return Buffer.concat([words(0x46546c67, 2, 12 + body.length), body]);
  }

  /** Gives the path. */
  write(file) {
    return write(file, this.bytes());
  }

  indexOf(name) {
    const index = this.json.nodes.findIndex((node) => node.name === name);
    if (index < 0) throw new Error(`there is no node "${name}"`);
    return index;
  }

  /** `parent` is a name, or null for the scene. Gives the index. */
  addNode(name, parent, fields = {}) {
    const siblings = parent === null ? this.json.scenes[0].nodes : (this.json.nodes[this.indexOf(parent)].children ??= []);
    siblings.push(this.json.nodes.length);
    return this.json.nodes.push({ name, ...fields }) - 1;
  }

  /** Each bone is `step` from the one before, and the first is at `start`. Gives their indices. */
  addChain(names, parent, step, start = step) {
    return names.map((name, i) => this.addNode(name, i ? names[i - 1] : parent, { translation: i ? step : start }));
  }

  /** `items` are numbers or arrays of them. Gives the accessor's index. */
  addAccessor(items, type, componentType = 5126) {
    const values = new arrayTypes[componentType](ArrayBuffer.isView(items) ? items : items.flat());
    const start = padded(this.bin, 0);
    this.bin = Buffer.concat([start, Buffer.from(values.buffer)]);
    this.json.buffers = [{ byteLength: this.bin.length }];
    const view = { buffer: 0, byteOffset: start.length, byteLength: values.byteLength };
    const bound = (pick) =>
      Array.from({ length: widths[type] }, (_, axis) => {
        let most = values[axis];
        for (let i = axis; i < values.length; i += widths[type]) most = pick(most, values[i]);
        return most;
      });
    const bufferView = (this.json.bufferViews ??= []).push(view) - 1;
    const count = values.length / widths[type];
    const accessor = { bufferView, componentType, type, count, min: bound(Math.min), max: bound(Math.max) };
    return (this.json.accessors ??= []).push(accessor) - 1;
  }

  /** One array for each element. It reads plain accessors: not sparse or normalised ones. */
  readAccessor(index) {
    const { bufferView, byteOffset = 0, componentType, type, count } = this.json.accessors[index];
    const view = this.json.bufferViews[bufferView];
    const Type = arrayTypes[componentType];
    const size = widths[type] * Type.BYTES_PER_ELEMENT;
    return Array.from({ length: count }, (_, i) => {
      const start = (view.byteOffset ?? 0) + byteOffset + i * (view.byteStride ?? size);
      return [...new Type(Uint8Array.from(this.bin.subarray(start, start + size)).buffer)];
    });
  }

  /** Each track is `{ node: name, path, at: (time) => value }`, keyed `rate` times a second. */
  addClip(name, seconds, tracks, rate = 60) {
    const count = Math.ceil(seconds * rate - 1e-6);
    const times = Array.from({ length: count + 1 }, (_, key) => Math.min(key / rate, seconds));
    const input = this.addAccessor(times, "SCALAR");
    const typeOf = (path) => ({ rotation: "VEC4", weights: "SCALAR" })[path] ?? "VEC3";
    (this.json.animations ??= []).push({
      name,
      samplers: tracks.map(({ path, at }) => ({ input, output: this.addAccessor(times.map(at), typeOf(path)) })),
      channels: tracks.map(({ node, path }, sampler) => ({ sampler, target: { node: this.indexOf(node), path } })),
    });
    return this;
  }

  /** `[{ node: name, path, times, values }]` */
  readClip(name) {
    const { channels, samplers } = this.json.animations.find((animation) => animation.name === name);
    return channels.map(({ sampler, target }) => ({
      node: this.json.nodes[target.node].name,
      path: target.path,
      times: this.readAccessor(samplers[sampler].input).flat(),
      values: this.readAccessor(samplers[sampler].output),
    }));
  }
}

export const chainNames = ["Hair_1", "Hair_2", "Hair_3", "Hair_4", "Hair_5"];

/** Five bones 0.1 m apart below a head. Its clip, "sway", moves the head ±0.2 m sideways once a second. */
export function hangingChain(names = chainNames) {
  const glb = new Glb();
  glb.addNode("Head", null, { translation: [0, 1.7, 0] });
  glb.addChain(names, "Head", [0, -0.1, 0]);
  const at = (time) => [0.2 * Math.sin(2 * Math.PI * time), 1.7, 0];
  return glb.addClip("sway", 1, [{ node: "Head", path: "translation", at }], 720);
}

/** The fewest bones that VRM 1.0 allows. */
export function vrmHumanoid({ name, ...permissions }) {
  const glb = new Glb();
  glb.addChain(["hips", "spine", "head"], null, [0, 0.25, 0], [0, 1, 0]);
  for (const [side, x] of [["left", 1], ["right", -1]]) {
    glb.addChain(["UpperLeg", "LowerLeg", "Foot"].map((name) => side + name), "hips", [0, -0.45, 0], [0.1 * x, 0, 0]);
    glb.addChain(["UpperArm", "LowerArm", "Hand"].map((name) => side + name), "spine", [0.2 * x, 0, 0]);
  }
  const humanBones = Object.fromEntries(glb.json.nodes.map(({ name }, node) => [name, { node }]));
  const meta = { name, authors: ["Tassel"], licenseUrl: "https://vrm.dev/licenses/1.0/", ...permissions };
  glb.json.extensions = { VRMC_vrm: { specVersion: "1.0", meta, humanoid: { humanBones } } };
  return glb;
}

/** A quaternion, from a unit axis. */
export const turn = (axis, radians) => [...axis.map((value) => value * Math.sin(radians / 2)), Math.cos(radians / 2)];
