import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { executable, parseCsv, refuse, scratch, succeed, tassel, write } from "./support/cli.mjs";
import { Glb, hangingChain } from "./support/glb.mjs";
import { chainGroups, writeRig } from "./support/rigs.mjs";

const at = scratch();
const model = hangingChain().write(at("chain.glb"));
const rig = writeRig(at("rig.json"), [chainGroups.spring]);
const inputs = [model, "--physics", rig];
const csv = succeed(["simulate", ...inputs]).stdout;
const text = (file) => fs.readFileSync(file, "utf8");
const inShell = (script, ...args) => spawnSync("bash", ["-c", script, executable, ...args], { encoding: "utf8" });

test("a write that runs out of room leaves the old file whole, and nothing else", () => {
  const commands = [["simulate"], ["bake"], ["set", "all", "drag=1"], ["convert", "--to", "vrm"], ["inspect"], ["check"], ["render", "--size", "16"]];
  for (const [command, ...rest] of commands) {
    const name = command === "render" ? "out.png" : "out";
    const old = write(at(`room-${command}`, name), "old");
    const { status, stderr } = inShell('ulimit -f 0; exec "$0" "$@"', command, ...inputs, ...rest, "-o", old);
    assert.equal(status, 2);
    assert.match(stderr, /cannot write/);
    assert.equal(text(old), "old");
    assert.deepEqual(fs.readdirSync(at(`room-${command}`)), [name]);
  }
});

test("a full disk behind standard output is an error", { skip: !fs.existsSync("/dev/full") }, () => {
  const stdio = ["ignore", fs.openSync("/dev/full", "w"), "pipe"];
  for (const args of [["simulate", ...inputs], ["hash", model], ["--help"]]) refuse(args, /the disk is full/, { stdio });
});

for (const signal of ["SIGKILL", "SIGTERM", "SIGINT"]) {
  test(`${signal} in mid-write leaves the old file whole`, async () => {
    const old = write(at(signal, "out.csv"), "old");
    const child = spawn(executable, ["simulate", ...inputs, "--seconds", "100000", "-o", old], { stdio: "ignore" });
    const ended = once(child, "exit");
    const isWriting = () => fs.readdirSync(at(signal)).some((name) => fs.statSync(at(signal, name)).size > 3);
    while (!isWriting() && child.exitCode === null) await sleep(5);
    child.kill(signal);
    assert.equal((await ended)[1], signal);
    assert.equal(text(old), "old");
    if (signal !== "SIGKILL") assert.deepEqual(fs.readdirSync(at(signal)), ["out.csv"]);
  });
}

test("a reader that leaves early is no error", () => {
  const piped = inShell('set -o pipefail; "$0" "$@" | head -n 1', "simulate", ...inputs, "--seconds", "100000");
  assert.deepEqual([piped.status, piped.stdout, piped.stderr], [0, "time,bone,x,y,z,qx,qy,qz,qw\n", ""]);
});

test("-o takes standard output, and adds to a file that the shell opened for adding", () => {
  for (const name of ["-", "/dev/stdout"]) assert.equal(succeed(["simulate", ...inputs, "-o", name]).stdout, csv);
  const log = write(at("log.csv"), "before\n");
  succeed(["simulate", ...inputs, "-o", "/dev/stdout"], { stdio: ["ignore", fs.openSync(log, "a"), "pipe"] });
  assert.equal(text(log), `before\n${csv}`);
});

test("writing keeps links and permissions", () => {
  fs.chmodSync(write(at("links", "real.csv"), "old"), 0o640);
  for (const target of ["real.csv", "new.csv"]) {
    const link = at("links", `to-${target}`);
    fs.symlinkSync(`../links/${target}`, link);
    succeed(["simulate", ...inputs, "-o", link]);
    assert.ok(fs.lstatSync(link).isSymbolicLink());
    assert.equal(text(at("links", target)), csv);
  }
  assert.equal(fs.statSync(at("links", "real.csv")).mode & 0o777, 0o640);
  fs.symlinkSync("loop", at("links", "loop"));
  refuse(["simulate", ...inputs, "-o", at("links", "loop")], /cannot write/);
  refuse(["simulate", ...inputs, "-o", at("links")], /is a folder/);
  refuse(["simulate", ...inputs, "-o", at("absent", "out.csv")], /folder does not exist/);
});

test("an output never replaces an input, bar a GLB that bake adds to", () => {
  const [modelBytes, rigText] = [fs.readFileSync(model), text(rig)];
  fs.symlinkSync(model, at("alias.csv"));
  for (const output of [at("alias.csv"), rig]) refuse(["simulate", ...inputs, "-o", output], /also an input/);
  fs.linkSync(rig, at("rig-alias.glb"));
  refuse(["bake", ...inputs, "-o", at("rig-alias.glb")], /also an input/);
  refuse(["convert", ...inputs, "--to", "townstead", "-o", rig], /also an input/);
  refuse(["set", ...inputs, "all", "drag=1", "-o", at("alias.csv")], /also an input/);
  for (const command of ["inspect", "check"]) refuse([command, ...inputs, "-o", model], /also an input/);
  refuse(["hash", model, "-o", model], /also an input/);
  assert.deepEqual([fs.readFileSync(model), text(rig)], [modelBytes, rigText]);

  const own = write(at("own ❤.glb"), modelBytes);
  succeed(["bake", own, "--physics", rig, "-o", own]);
  assert.deepEqual(Glb.read(own).readClip("sway"), Glb.read(model).readClip("sway"));
  assert.equal(Glb.read(own).json.animations.length, 2);
});

test("a model reads its neighbours, but no link out of its folder and no pipe", () => {
  const { json, bin } = hangingChain();
  const gltf = write(at("pack", "chain.gltf"), { ...json, buffers: [{ ...json.buffers[0], uri: "data/keys.bin" }] });
  const buffer = write(at("pack", "data", "keys.bin"), bin);
  const args = ["simulate", gltf, "--physics", rig];
  assert.equal(succeed(args).stdout, csv);
  assert.equal(succeed(["simulate", "chain.gltf", "--physics", rig], { cwd: at("pack") }).stdout, csv);
  refuse(["bake", gltf, "--physics", rig, "-o", buffer], /also an input/);
  for (const size of [bin.length - 1, 1, 0]) {
    fs.truncateSync(buffer, size);
    refuse(args, new RegExp(`cut short: it has ${size} of its ${bin.length} bytes`));
  }
  fs.renameSync(buffer, at("pack-outside.bin"));
  fs.symlinkSync(at("pack-outside.bin"), buffer);
  refuse(args, /outside the model's folder/);
  fs.rmSync(buffer);
  spawnSync("mkfifo", [buffer]);
  refuse(args, /keys.bin/);
});

test("limits are refused by name, under a cap on memory", () => {
  fs.truncateSync(write(at("huge.glb"), ""), 2 ** 30 + 1);
  for (const [pattern, ...args] of [
    [/1 GiB/, "simulate", at("huge.glb")],
    [/1 GiB/, "hash", at("huge.glb")],
    [/10 million/, "simulate", ...inputs, "--seconds", "166667"],
    [/10 million/, "simulate", ...inputs, "--fps", "1e9"],
    [/10 million/, "bake", ...inputs, "--seconds", "1e9", "--fps", "0.001", "-o", at("never.glb")],
    [/1 GiB/, "bake", ...inputs, "--seconds", "166000", "-o", at("never.glb")],
  ]) {
    const { status, stderr } = inShell('ulimit -v 200000; exec "$0" "$@"', ...args);
    assert.equal(status, 2, stderr);
    assert.match(stderr, pattern);
  }
  assert.ok(!fs.existsSync(at("never.glb")));
});

test("a hostile name stays text in CSV and on the terminal", () => {
  const shown = new Map([
    ['a,b "c"', 'a,b "c"'],
    ["=HYPERLINK(1)", "'=HYPERLINK(1)"],
    [" @cmd", "' @cmd"],
    ["<b>髪</b>;=1", "<b>髪</b>;=1"],
    ["\x1b[2J\nerror: \u009b\u202e", "\\x1b[2J\\x0aerror: \\u009b\\u202e"],
  ]);
  const names = [...shown.keys()];
  const hostile = hangingChain(names).write(at("hostile.glb"));
  const physics = (root) => ["--physics", writeRig(at("hostile.json"), [{ model: "spring", root }])];
  const rows = parseCsv(succeed(["simulate", hostile, ...physics(names[0]), "--seconds", "0"]).stdout).slice(1);
  assert.deepEqual(rows.map((row) => row.length), [9, 9, 9, 9, 9]);
  assert.deepEqual(rows.map((row) => row[1]).slice(0, 4), [...shown.values()].slice(0, 4));
  assert.match(rows[4][1], /^\\x1b\[2J\\(x0a|n)error: \\u009b\\u202e$/);

  const file = write(at(names[4]), "");
  for (const args of [["simulate", hostile, ...physics(`${names[4]}x`)], ["hash", file], ["hash", `${file}x`], [names[4]]]) {
    const { stdout, stderr } = tassel(args);
    assert.match(stdout + stderr, /\\x1b\[2J/);
    for (const raw of ["\x1b", "\u009b", "\u202e", "\nerror: "]) assert.ok(!(stdout + stderr).includes(raw), stdout + stderr);
  }
});
