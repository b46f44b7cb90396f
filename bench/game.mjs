// The `game` scene, on generated avatars and on the real ones in ../shared, beside release 1.0 and three-vrm.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { linkGame, ROOT } from "./release.mjs";
import { figure, printTable } from "./table.mjs";
import { copyAvatars, generatedAvatars, timeUpdates } from "./three-vrm.mjs";

const AVATARS = 1000;
const SKIRTS = 200;
// The bits of game_loop, and the result's key for each.
const LOOPS = { set_pose_us: 1, set_bones_us: 2, cold_us: 4, copy_us: 8 };

const shared = (...paths) => paths.map((path) => join(ROOT, "../shared", path));
const GODETTE = shared("data/vrm/Godette_vrm_v4.vrm", "data/vrm/Run.vrma");
const skirt = (physics) => shared("cases/skirts/knee.glb", "data/dcl/emotes/run.glb", `cases/skirts/${physics}`);
const VERLET = skirt("knee-verlet.tassel.json");
const CLOTH = skirt("skirt.tassel.json");

// What is timed, with how many avatars and which loop, on which files now and in 1.0, and the speed-up that is aimed at.
const WORK = [
  ["`game`, by `set_pose`", AVATARS, "set_pose_us", [], []],
  ["`game`, by `set_bones`", AVATARS, "set_bones_us", [], []],
  ["Godette, by `set_pose`", AVATARS, "set_pose_us", GODETTE, GODETTE, 3],
  ["Godette, by `set_bones`", AVATARS, "set_bones_us", GODETTE, GODETTE, 1.6],
  ["a knee skirt on `verlet`", SKIRTS, "set_pose_us", VERLET, VERLET, 1.8],
  ["that skirt on `cloth`, against 1.0's `verlet`", SKIRTS, "set_pose_us", CLOTH, VERLET, 1.5],
];

const present = (files) => files.every((file) => existsSync(file));

function play(program, isa, keys, avatars, seconds, files) {
  const loops = keys.reduce((bits, key) => bits | LOOPS[key], 0);
  const args = [isa, loops, avatars, seconds, ...files].map(String);
  return JSON.parse(execFileSync(program, args, { encoding: "utf8" }));
}

/** Each loop's fastest of several runs. */
function playBest(rounds, ...args) {
  const turns = Array.from({ length: rounds }, () => play(...args));
  const times = Object.keys(LOOPS).map((key) => [key, Math.min(...turns.map((turn) => turn[key]))]);
  return { ...turns[0], ...Object.fromEntries(times) };
}

async function printFrames({ isa, isas, rounds, seconds, bench, goals }, program) {
  const narrower = isas.slice(0, isas.indexOf(isa)).reverse();
  const casts = [
    ["`game`", [], () => generatedAvatars(bench("--export", "--scene", "game"), AVATARS)],
    ["Godette", GODETTE, () => copyAvatars(...GODETTE, AVATARS), 200],
  ];
  const rows = [];
  for (const [name, files, makePeers, goal] of casts.filter(([, files]) => present(files))) {
    const best = playBest(rounds, program, isa, Object.keys(LOOPS), AVATARS, seconds, files);
    const others = narrower.map((other) => playBest(rounds, program, other, ["set_pose_us"], AVATARS, seconds, files));
    if (others.some(({ hash }) => hash !== best.hash)) throw new Error(`${name} differs between instruction sets`);
    const peer = timeUpdates(await makePeers());
    const times = [best.set_pose_us, best.set_bones_us, best.cold_us, ...others.map((other) => other.set_pose_us)];
    rows.push([name, best.bones.toFixed(0), best.joints.toFixed(0), ...[...times, best.copy_us, peer].map(figure)]);
    if (goal) goals.push([`${name}, times three-vrm`, peer / best.set_pose_us, "≥", goal]);
  }
  const loops = ["`set_pose`", "`set_bones`", "Cold caches", ...narrower, "Copying the pose", "three-vrm"];
  printTable(`Microseconds for one avatar's frame, among 1,000, with ${isa}`, ["Avatars", "Bones", "Joints", ...loops], rows);
}

/** Prints the table of frames, and returns rows for the comparison with 1.0: [work, its time in 1.0, now, goal]. */
export async function benchGame(run) {
  const { isa, rounds, seconds, release } = run;
  const program = linkGame(ROOT, join(ROOT, "build/bench_game"));
  if (!WORK.every(([, , , files]) => present(files))) console.log("Skipped: the real avatars, which are not in ../shared.\n");
  await printFrames(run, program);
  if (!release) return [];
  const old = linkGame(release, join(ROOT, "build/bench_game_1.0"));
  const work = WORK.filter(([, , , files, oldFiles]) => present([...files, ...oldFiles]));
  const takeTurn = ([, avatars, key, files, oldFiles]) =>
    [[old, oldFiles], [program, files]].map(([side, on]) => play(side, isa, [key], avatars, seconds, on)[key]);
  // A round goes through all the work, so that a busy spell on the host does not spoil every turn of one row.
  const turns = Array.from({ length: rounds }, () => work.map(takeTurn));
  return work.map(([name, avatars, , , , goal], row) => {
    const best = (side) => Math.min(...turns.map((turn) => turn[row][side]));
    return [`${name}, µs each of ${avatars.toLocaleString("en")}`, best(0), best(1), goal];
  });
}
