// `npx tassel`: the C command line under WASI.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root, scratch, succeed, tassel, write } from "./support/cli.mjs";
import { hangingChain } from "./support/glb.mjs";

const at = scratch();
const main = path.join(root, "js/dist/cli/main.js");
const npx = (args, options) =>
  spawnSync(process.execPath, [main, ...args], { encoding: "utf8", maxBuffer: 1 << 28, ...options });
const model = hangingChain().write(at("modèles ❤/chain.glb"));
const physics = write(at("chain.tassel.json"), { version: 1, groups: [{ model: "verlet", root: "Hair_1" }] });
fs.mkdirSync(at("work"));
fs.symlinkSync(at("modèles ❤"), at("work/link"));
const cwd = at("work");

test("it prints and exits as the native program does, for every kind of path", () => {
  const commands = [
    ["simulate", model, "--physics", "../chain.tassel.json", "--seconds", "20"],
    ["simulate", "link/chain.glb", `--physics=${physics}`],
    ["hash", "../modèles ❤/chain.glb", "./../work/link/chain.glb"],
    ["check", model, "--profile", "dcl", "--json"],
    ["bake", "absent.glb", "-o", "out.glb"],
    ["bkae"],
    ["studio", "--help"],
  ];
  for (const args of commands) {
    const [ours, native] = [npx(args, { cwd }), tassel(args, { cwd })];
    assert.deepEqual([ours.status, ours.stderr], [native.status, native.stderr], args.join(" "));
    assert.ok(ours.stdout === native.stdout, args.join(" "));
  }
});

test("it writes the native bytes, and a replaced file keeps its permissions", () => {
  const args = ["bake", model, "--physics", physics, "--loop", "-o"];
  succeed([...args, "native.glb"], { cwd });
  fs.chmodSync(write(at("work/ours.glb"), "old"), 0o600);
  assert.equal(npx([...args, "ours.glb"], { cwd }).status, 0);
  assert.ok(fs.readFileSync(at("work/ours.glb")).equals(fs.readFileSync(at("work/native.glb"))));
  assert.equal(fs.statSync(at("work/ours.glb")).mode & 0o777, 0o600);
  assert.deepEqual(fs.readdirSync(cwd).sort(), ["link", "native.glb", "ours.glb"]);
});

test("it lists folders, as a Townstead pack needs", () => {
  assert.equal(npx(["sample", "blockbench", "-o", at("pack")]).status, 0);
  const definition = fs
    .readdirSync(at("pack"), { recursive: true })
    .find((name) => /attachment\/[^/]*\.json$/.test(name));
  const args = ["simulate", at("pack", definition), "--motion", "jump"];
  assert.ok(npx(args).stdout === succeed(args).stdout);
});

test("render says that it needs the native program", () => {
  const { status, stderr } = npx(["render", model, "--physics", physics, "-o", at("out.gif")]);
  assert.equal(status, 2);
  assert.match(stderr, /native/);
});
