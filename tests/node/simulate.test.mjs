import assert from "node:assert/strict";
import { test } from "node:test";
import { degreesBetween, distance, largestGap, refuse, scratch, simulate, succeed, write } from "./support/cli.mjs";
import { chainNames, Glb, hangingChain, turn } from "./support/glb.mjs";
import { chainGroups, writeRig } from "./support/rigs.mjs";

const at = scratch();
const chain = hangingChain().write(at("chain.glb"));
const physics = Object.fromEntries(
  Object.entries(chainGroups).map(([name, group]) => [name, ["--physics", writeRig(at(`${name}.json`), [group])]]),
);
const spring = [chain, ...physics.spring];
const output = (...args) => succeed(["simulate", ...args]).stdout;
const place = (frame, bone) => frame.bones.get(bone).position;
const swing = (frame) => place(frame, "Hair_5").map((value, axis) => value - place(frame, "Hair_1")[axis]);
const below = (value, limit) => assert.ok(value < limit, `${value} is not below ${limit}`);

test("frames run from 0 to --seconds, with a row for each bone of each group", () => {
  assert.equal(output(...spring).split("\n")[1], "0.000000,Hair_1,0.0000000,1.6000000,0.0000000,0.0000000,0.0000000,0.0000000,1.0000000");
  const times = (...args) => simulate(...spring, ...args).map(({ time }) => time);
  assert.deepEqual(times("--fps", 4), [0, 0.25, 0.5, 0.75, 1]);
  assert.deepEqual(times("--fps", 2, "--seconds", 1.2), [0, 0.5, 1, 1.2]);
  assert.deepEqual(times("--fps", 1, "--motion", "still"), [0, 1, 2, 3, 4]);
  assert.deepEqual(times("--seconds", 0), [0]);
  assert.deepEqual([...simulate(...spring)[0].bones.keys()], chainNames);
  assert.deepEqual([...simulate(...spring, "--all-bones")[0].bones.keys()], ["Head", ...chainNames]);
});

test("frame times read the same however they were saved", () => {
  const from = (contents) => [...spring, "--frame-times", write(at("times.txt"), contents)];
  const clean = output(...from("0.01\n0\n0.025\n"));
  assert.deepEqual(simulate(...from("0.01\n0\n0.025\n")).map(({ time }) => time), [0, 0.01, 0.01, 0.035]);
  const typed = "\ufeff# dt\r\n 1e-2 \r\n\r\n0 # paused\r\n.025";
  for (const saved of [typed, Buffer.from(typed, "utf16le"), Buffer.from(typed, "utf16le").swap16(), "0.01\r0\r0.025", '"0.01",\n0;;\n0.025']) {
    assert.equal(output(...from(saved)), clean);
  }
  for (const line of ["0,02", "-0.01", "nan", "0.1 0.2", "1/60", "#DIV/0!", "#N/A"]) refuse(["simulate", ...from(`0.01\n${line}\n`)], /times.txt:2: /);
  refuse(["simulate", ...from("\n")], /no frame times/);
  assert.match(succeed(["simulate", ...from("16.7\n16.6\n")]).stderr, /milliseconds/);
});

/** The hanging chain and an eye, with a clip that moves the head and scales these bones from 0.5 s on. */
function scaling(bones, scale) {
  const glb = hangingChain();
  glb.addNode("Eye", "Head");
  const scales = bones.map((node) => ({ node, path: "scale", at: (time) => Array(3).fill(time < 0.45 ? 1 : scale) }));
  glb.addClip("scaling", 1, [{ node: "Head", path: "translation", at: (time) => [time, 0, 0] }, ...scales], 10);
  return [glb.write(at("scaling.glb")), ...physics.spring, "--clip", "scaling"];
}

test("a clip that hides a bone with a zero scale plays on", () => {
  const shown = simulate(...scaling([], 1));
  assert.deepEqual(simulate(...scaling(["Eye"], 0)), shown);
  const last = simulate(...scaling(["Hair_4"], 0)).at(-1);
  below(distance(place(last, "Hair_3"), place(shown.at(-1), "Hair_3")), 1e-6);
  assert.deepEqual(place(last, "Hair_5"), place(last, "Hair_4"));
});

test("a hidden chain does not count as swinging", () => {
  const peak = (bones) => JSON.parse(succeed(["inspect", ...scaling(bones, 0), "--json"]).stdout).groups[0].peakDegrees;
  const shown = peak([]);
  assert.ok(shown > 1 && peak(["Hair_1"]) <= shown + 1, `${peak(["Hair_1"])} against ${shown}`);
});

test("a clip that outgrows a number is refused", () => {
  refuse(["simulate", ...scaling(["Head"], 1e10)], /clip "scaling" makes bone "Head" too large/);
  refuse(["bake", ...scaling(chainNames, 1e8), "-o", at("never.glb")], /makes bone "Hair_4" too large/);
});

for (const name of Object.keys(chainGroups)) {
  test(`${name}: the frame rate moves no bone by 2 mm`, () => {
    const args = [chain, ...physics[name]];
    const usual = simulate(...args, "--seconds", 4);
    const uneven = write(at("uneven.txt"), "0.004\n0.021\n0.009\n0.031\n0.012\n0.023\n".repeat(40));
    for (const fps of [30, 90, 144]) below(largestGap(simulate(...args, "--seconds", 4, "--fps", fps), usual), 0.002);
    below(largestGap(simulate(...args, "--frame-times", uneven), usual), 0.002);
  });

  // The long clip is the short one laid end to end, so it has no wrap to kick at. The run passes 16 m, where the
  // root takes the travel over, and one stride is further than the teleport guard allows a frame.
  test(`${name}: a repeated clip carries its travel on, without a kick`, () => {
    const walker = new Glb();
    walker.addNode("Armature", null, { rotation: turn([1, 0, 0], Math.PI / 2), scale: [0.01, 0.01, 0.01] });
    walker.addNode("Hips", "Armature");
    walker.addChain(chainNames, "Hips", [0, 0, 10]);
    const stride = (time) => [50 * time, 200 * time, -100 - 3 * Math.sin(4 * Math.PI * time)];
    for (const [clip, seconds] of [["short", 1], ["long", 12]]) walker.addClip(clip, seconds, [{ node: "Hips", path: "translation", at: stride }]);
    const args = [walker.write(at("walker.glb")), ...physics[name], "--seconds", 12, "--fps", 50];
    const repeated = simulate(...args, "--clip", "short");
    below(largestGap(repeated, simulate(...args, "--clip", "long")), 0.0005);
    below(distance(place(repeated.at(-1), "Hair_1"), [6, 0.9, 24]), 1e-4);
    assert.ok(repeated.some((frame) => swing(frame)[2] < -0.03), "the clip's root motion drives the chain");
  });

  test(`${name}: --origin moves it, --scale mirrors it, and threads and instruction sets change nothing`, () => {
    const args = [chain, ...physics[name], "--clip", "sway", "--motion", "spin"];
    const plain = simulate(...args);
    const far = simulate(...args, "--origin", "100000,0,-100000");
    const mirrored = simulate(...args, "--scale", "-1,1,1");
    plain.forEach((frame, i) => {
      const { position: [x, y, z], rotation: [qx, qy, qz, qw] } = frame.bones.get("Hair_4");
      below(distance(place(far[i], "Hair_4"), [x + 1e5, y, z - 1e5]), 1e-4);
      below(distance(place(mirrored[i], "Hair_4"), [-x, y, z]), 1e-4);
      below(degreesBetween(mirrored[i].bones.get("Hair_4").rotation, [qx, -qy, -qz, qw]), 0.1);
    });
    assert.equal(output(...args, "--isa", "scalar", "--threads", 3), output(...args));
  });
}

test("a scaled spring swings through the same angles", () => {
  const args = [...spring, "--motion", "shake", "--seconds", 2];
  const plain = simulate(...args);
  for (const scale of [0.01, 2, 100]) {
    simulate(...args, "--scale", scale).forEach(({ bones }, i) =>
      below(degreesBetween(bones.get("Hair_4").rotation, plain[i].bones.get("Hair_4").rotation), 0.1),
    );
  }
});

test("the order of groups and of nodes changes nothing", () => {
  const build = (reversed) => {
    const glb = hangingChain();
    glb.addChain(["Bead_1", "Bead_2", "Bead_3"], "Hair_3", [0.03, -0.04, 0]);
    const groups = [chainGroups.spring, { model: "verlet", root: "Bead_1" }].map((group) => ({ ...group }));
    groups[0].ignoreList = ["Bead_1"];
    if (reversed) {
      const flip = (index) => glb.json.nodes.length - 1 - index;
      for (const node of glb.json.nodes.reverse()) node.children &&= node.children.map(flip);
      glb.json.scenes[0].nodes = [flip(0)];
      glb.json.animations[0].channels[0].target.node = flip(0);
      groups.reverse();
    }
    return simulate(glb.write(at("order.glb")), "--physics", writeRig(at("order.json"), groups), "--seconds", 2);
  };
  assert.equal(largestGap(build(false), build(true)), 0);
});

test("--wind, --set and --no-warm settle where the step's equation says", () => {
  const args = [...spring, "--motion", "still", "--wind", "60,0,0", "--set", "Hair_1.stiffness=1"];
  const lean = (frame) => degreesBetween(frame.bones.get("Hair_1").rotation, [0, 0, 0, 1]);
  const cold = simulate(...args, "--no-warm");
  assert.equal(lean(cold[0]), 0);
  // A step adds 60/60² m of wind and 1/60 m of stiffness, at right angles.
  for (const frame of [cold.at(-1), simulate(...args)[0]]) below(Math.abs(lean(frame) - 45), 0.1);
});

test("each motion of the test recipe drives one whip channel alone", () => {
  const glb = new Glb();
  glb.addNode("Hips", null, { translation: [0, 1, 0] });
  glb.addChain(chainNames, "Hips", [0, 0, -0.1]);
  const args = [glb.write(at("tail.glb")), ...physics.whip, "--set", "all.gravity=0"];
  for (const [motion, channel] of Object.entries({ sprint: "forward", jump: "vertical", strafe: "lateral", spin: "turn" })) {
    const bend = (...more) =>
      Math.max(...simulate(...args, "--motion", motion, ...more).map(({ bones }) => degreesBetween(bones.get("Hair_1").rotation, bones.get("Hair_2").rotation)));
    assert.ok(bend() > 5, motion);
    below(bend("--set", `all.response_${channel}=0`), 0.01);
  }
});

test("the motions go where their descriptions say", () => {
  const head = (motion, time) => simulate(...spring, "--all-bones", "--motion", motion, "--seconds", time).at(-1).bones.get("Head");
  const speed = (motion, time, axis) => (head(motion, time + 0.5).position[axis] - head(motion, time).position[axis]) / 0.5;
  below(Math.abs(speed("walk", 1, 2) - 1.4), 1e-5);
  below(Math.abs(speed("sprint", 1, 2) - 5.6), 1e-5);
  below(Math.abs(speed("stop", 0.5, 2) - 5.6) + Math.abs(speed("stop", 2, 2)), 1e-5);
  below(Math.abs(speed("strafe", 1, 0) - 3) + Math.abs(speed("strafe", 3, 0) + 3), 1e-5);
  below(distance(head("jump", 0.6).position, [0, 2.5, 0]), 1e-5);
  for (const time of [1, 2, 3]) {
    const { position: [x, , z], rotation } = head("circle", time);
    const toCenter = Math.atan2(-x, 2 - z);
    below(Math.abs(Math.hypot(x, 2 - z) - 2), 1e-5);
    below(degreesBetween(rotation, [0, Math.sin(toCenter / 2), 0, Math.cos(toCenter / 2)]), 0.05);
  }
  below(distance(head("circle", 1.175).position, [2, 1.7, 2]), 1e-5); // the start's easing costs 0.175 s
  below(distance(head("teleport", 2).position, [0, 1.7, 100]), 1e-5);
  for (const frame of simulate(...spring, "--motion", "teleport")) below(distance(swing(frame), [0, -0.4, 0]), 0.001);
});
