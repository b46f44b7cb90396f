// `make bench`: the tables of docs/performance.md, and then how they stand against the project's goals.
// Usage: node bench/run.mjs [--rounds N] [--seconds S] [--isa NAME]   The command line is $TASSEL or build/tassel.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { benchGame } from "./game.mjs";
import { buildRelease, ROOT } from "./release.mjs";
import { figure, printTable } from "./table.mjs";

const { values: options } = parseArgs({
  options: {
    rounds: { type: "string", default: "8" },
    seconds: { type: "string", default: "0.15" },
    isa: { type: "string" },
  },
});
const cli = process.env.TASSEL ?? join(ROOT, "build/tassel");
const MS_FOR_A_CROWD = 4000;

function output(program, args, env = process.env) {
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, stdio: ["ignore", "pipe", "inherit"], env });
}

const benchOf = (program, ...args) => JSON.parse(output(program, ["bench", "--json", ...args]));
const bench = (...args) => benchOf(cli, ...args);
const fastest = (results) => results.reduce((a, b) => (b.ms_per_frame < a.ms_per_frame ? b : a));

/** The reference makes some of these slow, so each takes as many turns as it can start in a few seconds. */
function benchCrowds({ isa, seconds, release, goals }, names) {
  const programs = release ? [cli, join(release, "build/tassel")] : [cli];
  const now = {};
  const rows = names.map((name) => {
    const time = (program) => benchOf(program, "--scene", name, "--isa", isa, "--seconds", String(seconds)).scenes[0];
    const turns = [];
    for (const end = Date.now() + MS_FOR_A_CROWD; Date.now() < end; ) turns.push(programs.map(time));
    const [ours, old] = programs.map((_, side) => fastest(turns.map((turn) => turn[side])));
    now[name] = ours;
    const times = [ours.ms_per_frame, ours.ns_per_joint_step, ours.reference_ns_per_joint_step].map(figure);
    const past = old ? [figure(old.ms_per_frame / ours.ms_per_frame), old.bytes_per_joint.toFixed(0)] : ["", ""];
    return [`\`${name}\``, ours.joints.toLocaleString("en"), ...times, past[0], ours.bytes_per_joint.toFixed(0), past[1]];
  });
  const heading = ["Scene", "Joints", "ms a frame", "ns a joint-step", "Reference", "Times 1.0", "Bytes a joint", "In 1.0"];
  printTable("Crowds with four body bones, whose poses are not read back", heading, rows);
  const growth = now["crowd-spring-10k"].ns_per_joint_step / now["crowd-spring"].ns_per_joint_step;
  goals.push(["bytes of a `spring` joint", now["crowd-spring"].bytes_per_joint, "≤", 398]);
  goals.push(["a joint's time at 10,000 avatars over 1,000", growth, "≤", 1.4]);
}

/** The same script times the package of the checkout that it lies in. Returns rows as benchGame does. */
function benchPackages({ rounds, release }) {
  const time = ([checkout, program]) => {
    const table = output(process.execPath, [join(checkout, checkout === ROOT ? "bench" : "bench-now", "javascript.mjs"), "1"], { ...process.env, TASSEL: program });
    return [...table.matchAll(/^\| (.+?) \| ([\d.]+) \|/gm)].map(([, name, ns]) => [name, Number(ns)]);
  };
  if (release) cpSync(join(ROOT, "bench"), join(release, "bench-now"), { recursive: true });
  const sides = [[ROOT, cli], ...(release ? [[release, join(release, "build/tassel")]] : [])];
  const turns = Array.from({ length: Math.ceil(rounds / 3) }, () => sides.map(time));
  const [ours, old] = sides.map((_, side) =>
    turns[0][side].map(([name], row) => [name, Math.min(...turns.map((turn) => turn[side][row][1]))]),
  );
  const rows = ours.map(([name, ns]) => [name, figure(ns), figure(ours[0][1] / ns)]);
  printTable("JavaScript, on 100 avatars of `crowd-spring`", ["Through", "ns a joint-step", "Times three-vrm"], rows);
  const three = (table) => new Map(table).get("`tassel/three`");
  return old ? [["`tassel/three`, ns a joint-step", three(old), three(ours), 2]] : [];
}

const { isas, scenes } = bench("--list");
const run = {
  isas,
  isa: options.isa ?? isas.at(-1),
  rounds: Number(options.rounds),
  seconds: Number(options.seconds),
  release: buildRelease(),
  bench,
  goals: [],
};
console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}.\n`);
if (!run.release) console.log("Skipped: every comparison with release 1.0, whose commit is not in this checkout.\n");

const compared = [...(await benchGame(run)), ...benchPackages(run)];
const rows = compared.map(([name, old, now]) => [name, ...[old, now, old / now].map(figure)]);
if (rows.length) printTable("Against release 1.0", ["Work", "1.0", "Now", "Times as fast"], rows);
for (const [name, old, now, goal] of compared) if (goal) run.goals.push([`${name}: times 1.0`, old / now, "≥", goal]);
benchCrowds(run, scenes);
console.log(output(cli, ["bench", "--scene", "render"]));

const verdicts = run.goals.map(([name, value, sense, goal]) => {
  const met = sense === "≥" ? value >= goal : Number(figure(value)) <= goal;
  return [name, figure(value), `${sense} ${goal}${met ? "" : " (missed)"}`];
});
printTable("Goals, for AVX2 and wider", ["Measure", "Result", "Goal"], verdicts);
