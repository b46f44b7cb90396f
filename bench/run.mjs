// `make bench`: every scene on every instruction set, and three-vrm beside them, as Markdown.
// Usage: node bench/run.mjs [--rounds N] [--seconds S] [--isa NAME]...   The command line is $TASSEL or build/tassel.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { benchJavaScript } from "./javascript.mjs";
import { timeThreeVrm } from "./three-vrm.mjs";

const { values: options } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "0.3" },
    isa: { type: "string", multiple: true },
  },
});
const cli = process.env.TASSEL ?? fileURLToPath(new URL("../build/tassel", import.meta.url));
const PEER_SCENES = ["one-avatar", "crowd-spring", "crowd-colliders"];

function bench(...args) {
  const stdio = ["ignore", "pipe", "inherit"];
  return JSON.parse(execFileSync(cli, ["bench", ...args], { encoding: "utf8", maxBuffer: 1 << 28, stdio }));
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const figure = (value) => (value >= 1000 ? value.toFixed(0) : value.toPrecision(3));

function printTable(heading, rows) {
  for (const row of [heading, heading.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

/** One round: { isa: { scene: result } }, where a result's `peer` is three-vrm's time if it can run that scene. */
function runRound(isas, exported) {
  const peer = Object.fromEntries(exported.map(([name, scene]) => [name, timeThreeVrm(scene, Number(options.seconds))]));
  return Object.fromEntries(
    isas.map((isa) => {
      const { scenes } = bench("--json", "--isa", isa, "--seconds", options.seconds);
      return [isa, Object.fromEntries(scenes.map((scene) => [scene.name, { ...scene, peer: peer[scene.name] }]))];
    }),
  );
}

const speedUp = (name) => (run) => run[name].reference_ns_per_joint_step / run[name].ns_per_joint_step;
const overPeer = (name) => (run) => run[name].peer / run[name].ns_per_joint_step;
const cost = (name, base) => (run) => run[name].ns_per_joint_step / run[base].ns_per_joint_step;
const bytes = (name) => (run) => run[name].bytes_per_joint;

// What is compared, how, and its goal with AVX2 (then with AVX-512, where that differs).
const GOALS = [
  ["`crowd-spring`, times the reference", speedUp("crowd-spring"), "≥", 6, 9],
  ["`crowd-spring`, times three-vrm", overPeer("crowd-spring"), "≥", 120],
  ["`one-avatar`, times the reference", speedUp("one-avatar"), "≥", 2.5],
  ["`crowd-colliders`, times the reference", speedUp("crowd-colliders"), "≥", 5],
  ["`crowd-verlet`, times the reference", speedUp("crowd-verlet"), "≥", 5],
  ["`grass`, times the reference", speedUp("grass"), "≥", 5],
  ["`crowd-whip`, times the reference", speedUp("crowd-whip"), "≥", 3],
  ["a joint's time at 10,000 avatars over 1,000", cost("crowd-spring-10k", "crowd-spring"), "≤", 1.5],
  ["two threads, times one", cost("crowd-spring", "crowd-spring-threads"), "≥", 1.7],
  ["a sleeping crowd's time over a moving one's", cost("crowd-idle", "crowd-spring"), "≤", 0.2],
  ["a culled crowd's time over a moving one's", cost("crowd-culled", "crowd-spring"), "≤", 0.05],
  ["`churn`, slowest frame in 100 over the median", ({ churn }) => churn.p99_frame_ms / churn.median_frame_ms, "≤", 2],
  ["`crowd-spring`, bytes a joint", bytes("crowd-spring"), "≤", 400],
  ["`crowd-verlet`, bytes a node", bytes("crowd-verlet"), "≤", 500],
  ["`grass`, bytes a node", bytes("grass"), "≤", 500],
];

function printTimes(isas, across) {
  const widest = isas.at(-1);
  const rows = across(widest, Object.keys, ([names]) => names).map((name) => {
    const of = (isa, key) => across(isa, (run) => run[name][key]);
    return [
      `\`${name}\``,
      of(widest, "joints").toLocaleString("en"),
      ...isas.map((isa) => figure(of(isa, "ns_per_joint_step"))),
      figure(median(isas.map((isa) => of(isa, "reference_ns_per_joint_step")))),
      PEER_SCENES.includes(name) ? figure(of(widest, "peer")) : "",
      figure(of(widest, "ms_per_frame")),
      of(widest, "bytes_per_joint").toFixed(0),
    ];
  });
  console.log("Nanoseconds for one step of one joint, pose in to pose out:\n");
  printTable(["Scene", "Joints", ...isas, "Reference", "three-vrm", `ms a frame (${widest})`, "Bytes a joint"], rows);
}

function printRatios(isas, across) {
  const rows = GOALS.map(([label, measure, sense, avx2, avx512]) => {
    const cells = isas.map((isa) => {
      const value = across(isa, measure);
      const goal = { avx2, avx512: avx512 ?? avx2 }[isa];
      const missed = goal !== undefined && (sense === "≥" ? value < goal : value > goal);
      return figure(value) + (missed ? " (missed)" : "");
    });
    return [label, `${sense} ${avx2}${avx512 ? ` (AVX-512: ${avx512})` : ""}`, ...cells];
  });
  console.log("Ratios, each taken within one round. The goals are for AVX2 and wider:\n");
  printTable(["Measure", "Goal", ...isas], rows);
}

const isas = options.isa ?? bench("--list", "--json").isas;
const exported = PEER_SCENES.map((name) => [name, bench("--export", "--scene", name)]);
const rounds = [];
while (rounds.length < Number(options.rounds)) {
  console.error(`round ${rounds.length + 1} of ${options.rounds}`);
  rounds.push(runRound(isas, exported));
}
const across = (isa, measure, combine = median) => combine(rounds.map((round) => measure(round[isa])));

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}. Median of ${rounds.length} rounds.\n`);
printTimes(isas, across);
printRatios(isas, across);
await benchJavaScript(Object.fromEntries(exported)["crowd-spring"], rounds.length, Number(options.seconds));
