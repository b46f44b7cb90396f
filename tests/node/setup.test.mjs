// `clipping`, `fit`, `tune` and `set --collider`, on a figure whose shapes are known.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { data, distance, needsData, refuse, scratch, simulate, slow, succeed, tassel, write } from "./support/cli.mjs";
import { addSurface, dressedFigure, LEG, skeleton, skirtChains } from "./support/dressed.mjs";
import { Glb, hangingChain } from "./support/glb.mjs";

const at = scratch();
const read = (file) => JSON.parse(fs.readFileSync(file, "utf8"));
const near = (actual, expected, within) => assert.ok(Math.abs(actual - expected) <= within, `${actual} is not within ${within} of ${expected}`);
const clipping = (...args) => JSON.parse(succeed(["clipping", ...args, "--json"]).stdout);
const figure = dressedFigure().write(at("figure.glb"));
const chain = hangingChain().write(at("chain.glb"));
const hair = (name, group) => write(at(name), { version: 1, groups: [{ model: "spring", root: "Hair_1", ...group }] });

/** A ball of radius 0.1 m, which starts `start` from a flat sheet and moves until its centre is 0.06 m from it. */
function ballAndSheet(start) {
  const glb = skeleton([["Ball", null, [0, 1, start]], ["Top", null, [0, 1.2, 0]], ["End", "Top", [0, 0.8, 0]]]);
  const onBall = (u, v) => [0.1 * Math.sin(Math.PI * v) * Math.sin(2 * Math.PI * u), 1 + 0.1 * Math.cos(Math.PI * v), start + 0.1 * Math.sin(Math.PI * v) * Math.cos(2 * Math.PI * u)];
  addSurface(glb, "Skin", 64, 32, (u, v) => [onBall(u, v), [[0, 1]]]);
  addSurface(glb, "Sheet", 1, 1, (u, v) => [[0.3 * u - 0.15, 1.15 - 0.3 * v, 0], [[1, 1]]]);
  glb.addClip("push", 1, [{ node: "Ball", path: "translation", at: (time) => [0, 1, 0.06 + Math.abs(time - 0.5) * 0.4] }]);
  const physics = write(at("sheet.json"), { groups: [{ model: "spring", root: "Top", weight: 0 }] });
  return [glb.write(at("sheet.glb")), "--physics", physics, "--fps", 20];
}
const disc = (radius, gap) => 1e4 * Math.PI * Math.max(radius ** 2 - gap ** 2, 0);

test("clipping: a ball buries the disc that geometry gives, less what was inside at rest", () => {
  const scene = ballAndSheet(0.3);
  const { groups, total } = clipping(...scene);
  const mean = Array.from({ length: 21 }, (_, frame) => disc(0.095, 0.06 + Math.abs(frame / 20 - 0.5) * 0.4)).reduce((a, b) => a + b) / 21;
  assert.deepEqual(groups, [{ name: "Top", ...total }]);
  near(total.worstArea, disc(0.095, 0.06), 5);
  near(total.meanArea, mean, 0.04 * mean);
  near(total.deepest, 0.04, 0.002);
  assert.ok(distance(total.deepestPoint, [0, 1, 0]) < 0.01);
  assert.equal(total.worstTime, 0.5);
  assert.deepEqual(total.bones, { Ball: total.meanArea });
  assert.equal(tassel(["clipping", ...scene, "--max", mean * 0.9]).status, 1);
  assert.match(succeed(["clipping", ...scene, "--max", mean * 1.1, "-o", at("worst.png")]).stdout, /40 mm deep at 0.50 s; in Ball \(100 %\)/);
  assert.equal(fs.readFileSync(at("worst.png")).toString("latin1", 1, 4), "PNG");
  near(clipping(...ballAndSheet(0.08)).total.worstArea, disc(0.095, 0.06) - disc(0.1, 0.08), 6);
});

test("clipping: a body from another file, in other units, gives the same, and can be limited to some bones", () => {
  const motion = ["--physics", write(at("loose.json"), skirtChains()), "--fps", 15];
  const { total } = clipping(figure, ...motion);
  const skirt = dressedFigure({ body: false }).write(at("skirt.glb"));
  const body = dressedFigure({ skirt: false, scale: 0.01 }).write(at("body.glb"));
  assert.ok(total.meanArea > 50);
  near(clipping(skirt, ...motion, "--with", body).total.meanArea, total.meanArea, 0.02 * total.meanArea);
  const left = clipping(figure, ...motion, "--body-bones", "Hips,L*").total;
  assert.deepEqual(Object.keys(left.bones), ["LeftLeg"]);
  near(left.meanArea, total.bones.LeftLeg, 0.03 * left.meanArea);
  refuse(["clipping", skirt, ...motion], /no body of its own.*--with BODY/);
  refuse(["clipping", figure, ...motion, "--body-bones", "LeftLge"], /did you mean 'LeftLeg'/);
  refuse(["clipping", chain, "--physics", hair("bare.json")], /nothing can clip/);
});

for (const scale of [1, 0.01]) {
  test(`fit: it finds the legs' own cones under an armature of scale ${scale}`, () => {
    const model = dressedFigure({ scale }).write(at("scaled.glb"));
    const file = write(at("fitted.json"), skirtChains());
    succeed(["fit", model, "--physics", file]);
    for (const bone of ["LeftLeg", "RightLeg"]) {
      const [leg, ...more] = read(file).colliders.filter((collider) => collider.bone === bone);
      assert.deepEqual(more, []);
      for (const [end, radius] of [[leg.offset, leg.radius], [leg.tail, leg.tailRadius]]) {
        near(Math.hypot(end[0], end[2]) * scale, 0, 0.004);
        near(radius, LEG.radii[0] + ((LEG.radii[0] - LEG.radii[1]) * end[1] * scale) / LEG.length, 0.004);
      }
      assert.ok(distance(leg.offset, leg.tail) * scale + leg.radius + leg.tailRadius > LEG.length);
    }
  });
}

test("fit: it lowers clipping, moves nothing at rest, keeps the user's colliders and replaces its own", () => {
  const own = { name: "mine", shape: "sphere", bone: "Hips", radius: 0.01, layers: ["props"] };
  const rig = { ...skirtChains({ model: "spring", stiffness: 1, hitRadius: 0.5, colliders: [0] }), colliders: [{ ...own, offset: [0, 2, 0] }] };
  const file = write(at("kept.json"), `// mine\n${JSON.stringify(rig, null, 2)}`);
  const before = clipping(figure, "--physics", file, "--fps", 15).total.meanArea;
  succeed(["fit", figure, "--physics", file, "--for", "vrm"]);
  const once = fs.readFileSync(file, "utf8");
  assert.match(once, /^\/\/ mine\n[^]*"name": "mine"/);
  assert.doesNotMatch(once, /tailRadius/);
  succeed(["fit", figure, "--physics", file, "--for", "vrm"]);
  assert.equal(fs.readFileSync(file, "utf8"), once);
  const still = ["--physics", file, "--motion", "still", "--seconds", 0];
  const [[rest], [settled]] = [simulate(figure, ...still, "--set", "all.weight=0"), simulate(figure, ...still)];
  for (const [name, { position }] of rest.bones) assert.ok(distance(position, settled.bones.get(name).position) < 1e-3, name);
  assert.ok(clipping(figure, "--physics", file, "--fps", 15).total.meanArea < before / 10);
});

test("fit: a change to one of its colliders is said not to last, and lasts once it is renamed", () => {
  const file = write(at("changed.json"), skirtChains());
  const run = (command, ...args) => succeed([command, figure, "--physics", file, ...args]).stderr;
  const radii = () => read(file).colliders.map(({ radius }) => radius);
  assert.doesNotMatch(run("fit"), /replaced/);
  assert.match(run("set", "--collider", "fit:LeftLeg", "radius=0.0123"), /the next `tassel fit` replaces "fit:LeftLeg"/);
  assert.match(run("fit"), /replaced the \d+ named fit:\*/);
  assert.ok(!radii().includes(0.0123));
  assert.doesNotMatch(run("set", "--collider", "fit:LeftLeg", "radius=0.0123", "name=mine"), /replaces/);
  run("fit");
  assert.ok(radii().includes(0.0123));
});

test("a rig file's ranges grow with a model in centimetres, and Decentraland's do not", () => {
  const giant = (unit) => {
    const glb = new Glb();
    glb.addChain(["Head", "A_springbone", "B_springbone"], null, [0, -0.04 * unit, 0], [0, 1.7 * unit, 0]);
    glb.addNode("Floor", null);
    return glb.write(at(`${unit}.glb`));
  };
  const findings = (model, stiffness) => {
    const file = hair("giant.json", { root: "A_springbone", stiffness, gravityPower: stiffness / 2 });
    return JSON.parse(tassel(["check", model, "--physics", file, "--json"]).stdout).files[0].findings.filter(({ rule }) => rule === "out-of-range").length;
  };
  assert.deepEqual([findings(giant(1), 4), findings(giant(1), 5), findings(giant(100), 400), findings(giant(100), 401)], [0, 2, 0, 2]);
  refuse(["set", giant(100), "--physics", at("metadata.json"), "--format", "dcl", "all", "stiffness=200"], /from 0 to 4\b/);
});

/** With a grid of `side` × `side` points that lie anywhere in its trunk. */
function tangled(side) {
  const glb = dressedFigure();
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  addSurface(glb, "Tangle", side, side, () => [[0.3 * random() - 0.15, 0.5 + 0.6 * random(), 0.3 * random() - 0.15], [[0, 1]]]);
  return glb.write(at(`tangle${side}.glb`));
}

test("clipping: a tangle that is large enough to be coarsened is refused too", slow, () => {
  refuse(["clipping", tangled(400), "--physics", write(at("tangle.json"), skirtChains())], /is a tangle/);
});

test("a body of long triangles that all cross is refused by each tool, and a few such are not", () => {
  const [many, physics] = [tangled(50), write(at("tangle.json"), skirtChains())];
  const tangle = /tangle50.glb is a tangle: .* the limit is 2000/;
  for (const command of [["fit"], ["clipping"], ["tune", "--least-clipping"]]) refuse([...command, many, "--physics", physics], tangle);
  for (const models of [[many], [figure, "--with", many]]) refuse(["rig", ...models, "-o", at("untangled.glb"), "--physics", at("untangled.json")], tangle);
  succeed(["fit", tangled(8), "--physics", physics]);
});

test("rig: a skirt with more bones than Decentraland allows is told so", () => {
  const args = ["rig", figure, "--for", "dcl", "-o", at("worn.glb"), "--physics", at("worn.json")];
  refuse(args, /Skirt already has 40 bones in 8 chains, and Decentraland allows 12 bones in 6 chains; remove those bones/);
});

test("fit: converting its tapered capsules to VRM takes one warning, and their mean radii", () => {
  const file = write(at("tapered.json"), skirtChains());
  succeed(["fit", figure, "--physics", file]);
  const { colliders } = read(file);
  const { stderr } = succeed(["convert", figure, "--physics", file, "--to", "vrm", "-o", at("tapered.vrm")]);
  assert.deepEqual(stderr.match(/\d+ tapered/g), [`${colliders.filter(({ tailRadius }) => tailRadius).length} tapered`]);
  const written = Glb.read(at("tapered.vrm")).json.extensions.VRMC_springBone.colliders;
  for (const [i, { radius, tailRadius = radius }] of colliders.entries()) near(Object.values(written[i].shape)[0].radius, (radius + tailRadius) / 2, 1e-6);
});

test("fit: what it cannot do leaves the file alone", () => {
  const whip = hair("whip.json", { model: "whip" });
  const before = fs.readFileSync(whip);
  refuse(["fit", chain, "--physics", whip], /no group that can hit a collider/);
  assert.deepEqual(fs.readFileSync(whip), before);
  refuse(["fit", chain, "--physics", hair("bare.json")], /--with BODY/);
  refuse(["fit", chain, "--physics", write(at("dcl.json"), { version: 1, models: {} })], /has no colliders/);
});

test("set: colliders are added in metres, changed and removed, and groups take wildcards", () => {
  const file = write(at("edited.json"), skirtChains());
  const set = ["set", dressedFigure({ scale: 0.01 }).write(at("small.glb")), "--physics", file];
  succeed([...set, "--collider", "Ball", "bone=Hips", "offset=0,0.05,0", "radius=0.1"]);
  succeed([...set, "--collider", "Bar", "bone=Hips", "tail=LeftLeg", "radius=0.1", "tailRadius=0.05", "layers=legs"]);
  assert.deepEqual(read(file).colliders, [
    { name: "Ball", shape: "sphere", bone: "Hips", offset: [0, 5, 0], radius: 0.1 },
    { name: "Bar", shape: "capsule", bone: "Hips", tail: [10, -10, 0], radius: 0.1, tailRadius: 0.05, layers: ["legs"] },
  ]);
  assert.deepEqual([read(file).version, read(file).groups[7].collisionLayers], [2, ["default"]]);
  succeed([...set, "*_2_*", "colliders=0,1"]);
  succeed([...set, "--collider", "Ba*", "shape=sphere", "radius=0.2"]);
  succeed([...set, "--collider", "0", "--remove"]);
  assert.deepEqual(read(file).colliders, [{ name: "Bar", shape: "sphere", bone: "Hips", radius: 0.2, layers: ["legs"] }]);
  assert.deepEqual(read(file).groups.flatMap(({ root, colliders }) => (colliders ? [root, colliders] : [])), ["Skirt_2_0", [0]]);
  refuse([...set, "--collider", "Baz", "radius=1"], /did you mean "Bar"/);
  refuse([...set, "--collider", "Bar", "tail=0,1,0"], /a sphere has no "tail"/);
  refuse([...set, "--collider", "Bar", "offset=1,2"], /X,Y,Z in metres or a bone/);
  refuse([...set, "--collider", "Bar"], /NAME=VALUE or --remove/);
  refuse([...set, "Cape*", "drag=1"], /no group of .* fits/);
});

const figuresOf = (model, file) => JSON.parse(succeed(["inspect", model, "--physics", file, "--motion", "stop", "--json"]).stdout).groups;

for (const [model, values] of Object.entries({ spring: { stiffness: 3, drag: 0.15 }, verlet: { elasticity: 6, damping: 0.06 }, whip: { damping: 0.6, stiffness: 0.7 } })) {
  test(`tune: a ${model} reaches the settling time and swing that other values are known to give`, () => {
    const [wanted] = figuresOf(chain, hair("known.json", { model, ...values }));
    const file = hair("tuned.json", { model });
    const { stderr } = succeed(["tune", chain, "--physics", file, "all", "--settle", wanted.settleSeconds, "--swing", wanted.swingDegrees]);
    assert.doesNotMatch(stderr, /warning/);
    const [reached] = figuresOf(chain, file);
    for (const key of ["settleSeconds", "swingDegrees"]) near(reached[key], wanted[key], 0.1 * wanted[key]);
  });
}

test("tune: it is repeatable, keeps to Decentraland's ranges, and says when it falls short", () => {
  const model = hangingChain([1, 2, 3].map((n) => `Hair_springBone_${n}`)).write(at("wearable.glb"));
  const tune = () => succeed(["tune", model, "--physics", at("wearable.json"), "--settle", 15, "--swing", 1, "-o", "-"]);
  const { stdout, stderr } = tune();
  assert.match(stderr, /warning: .*no values were found with which it .*so it has the nearest/);
  assert.equal(tune().stdout, stdout);
  const [{ stiffness, drag, gravityPower }] = Object.values(Object.values(JSON.parse(stdout).models)[0]);
  assert.ok(stiffness <= 4 && drag >= 0 && drag <= 1 && gravityPower >= 0 && gravityPower <= 2);
  refuse(["tune", model, "--physics", at("wearable.json")], /say what to tune for/);
  refuse(["tune", chain, "--physics", hair("a.json"), "Hair_", "--sag", 5], /did you mean/);
  refuse(["tune", chain, "--physics", hair("a.json"), "--to", "rubber"], /must be .*verlet/);
});

test("tune --to: verlet follows the spring in a clip that the search never saw, with its contact", () => {
  const group = { root: undefined, bones: ["Hair_1", "Hair_2", "Hair_3", "Hair_4"], stiffness: 1.2, gravityPower: 0.3, drag: 0.35, hitRadius: 0.02, collisionLayers: ["body"] };
  const [spring, verlet] = [hair("from.json", group), hair("to.json", group)];
  succeed(["tune", chain, "--physics", verlet, "--to", "verlet"]);
  const [{ model, collision, collisionLayers, ignoreList }] = read(verlet).groups;
  assert.deepEqual([model, collision, collisionLayers, ignoreList], ["verlet", 0.02, ["body"], ["Hair_5"]]);
  const tips = (...args) => simulate(chain, "--seconds", 3, "--physics", ...args).map(({ bones }) => bones.get("Hair_4").position);
  const old = tips(spring);
  const apart = (others) => Math.hypot(...others.map((tip, frame) => distance(tip, old[frame])));
  assert.ok(apart(tips(verlet)) < 0.4 * apart(tips(spring, "--set", "all.weight=0")));
});

test("tune --least-clipping lowers buried area", slow, () => {
  const file = write(at("least.json"), skirtChains());
  succeed(["fit", figure, "--physics", file]);
  succeed(["set", figure, "--physics", file, "all", "hitRadius=0.01"]);
  const before = clipping(figure, "--physics", file).total.meanArea;
  succeed(["tune", figure, "--physics", file, "--least-clipping", "--clip", "stride"]);
  assert.ok(clipping(figure, "--physics", file).total.meanArea < before / 2);
});

test("fit: a real avatar's hair gets its head, in VRM's shapes", needsData, () => {
  succeed(["fit", data("vrm/Godette_vrm_v4.vrm"), "--physics", at("godette.json")]);
  const fitted = read(at("godette.json")).colliders.filter(({ name }) => name?.startsWith("fit:"));
  assert.ok(fitted.some(({ bone, radius }) => bone.startsWith("head") && radius > 0.12 && radius < 0.2));
  assert.ok(fitted.every(({ bone, tailRadius }) => tailRadius === undefined && !/leg|foot/i.test(bone)));
});
