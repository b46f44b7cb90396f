// `tassel set`, with Decentraland's own validator as the judge of its metadata.
import { SpringBonesData } from "@dcl/schemas";
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { data, largestGap, needsData, refuse, scratch, simulate, succeed, write } from "./support/cli.mjs";
import { Glb, hangingChain } from "./support/glb.mjs";

const at = scratch();
const hashOf = (file) => succeed(["hash", file]).stdout.split(/\s/)[0];

function wearable(file, chains, change = () => {}) {
  const glb = new Glb();
  glb.addChain(["Avatar_Hips", "Avatar_Spine", "Avatar_Head"], null, [0, 0.5, 0]);
  for (const name of chains) glb.addChain([name, `${name}_end`], "Avatar_Head", [0, -0.1, -0.05]);
  change(glb);
  return glb.write(at(file));
}

function readMetadata(file) {
  const json = JSON.parse(fs.readFileSync(file, "utf8"));
  const metadata = json.data?.springBones ?? json;
  assert.ok(SpringBonesData.validate(metadata), JSON.stringify(SpringBonesData.validate.errors));
  return metadata.models;
}

// Decentraland's recommended ranges: stiffness, gravity power, drag; then gravity's Y and the center.
const recommended = {
  "long-hair": [[1, 2], [0.3, 0.8], [0.3, 0.5], -1, "Avatar_Head"],
  "short-hair": [[3, 4], [0, 0.3], [0.4, 0.6], -1, "Avatar_Head"],
  earring: [[0.5, 1.5], [0.5, 1], [0.4, 0.6], -1, "Avatar_Head"],
  cape: [[1, 2], [0.5, 1], [0.3, 0.5], -1, "Avatar_Spine"],
  belt: [[1.5, 2.5], [0.3, 0.8], [0.5, 0.7], -1, "Avatar_Hips"],
  ghost: [[1, 2], [0.5, 1], [0.3, 0.5], 1, "Avatar_Spine"],
};

test("each preset is the middle of its range, and the model is never touched", () => {
  const model = wearable("presets.glb", ["A_springbone"]);
  const before = fs.readFileSync(model);
  const middle = ([low, high]) => Number(((low + high) / 2).toFixed(6));
  for (const [name, [stiffness, power, drag, y, center]] of Object.entries(recommended)) {
    succeed(["set", model, "--physics", at("presets.json"), "all", "--preset", name]);
    assert.deepEqual(readMetadata(at("presets.json"))[hashOf(model)].A_springbone, {
      stiffness: middle(stiffness),
      gravityPower: middle(power),
      gravityDir: [0, y, 0],
      drag: middle(drag),
      isRoot: true,
      center,
    });
  }
  refuse(["set", model, "--physics", model, "all", "drag=1"], /is a model, not a physics file/);
  refuse(["set", model, "--physics", at("presets.json"), "all", "drag=1", "-o", model], /presets\.glb/);
  assert.deepEqual(fs.readFileSync(model), before);
});

test("two body shapes share a file, and each can be exported again", () => {
  const file = write(at("wearable.json"), { name: "Hair", data: { category: "hair" } });
  const male = wearable("male.glb", ["A_springbone", "B_springbone"]);
  const female = wearable("female.glb", ["A_springbone", "B_springbone"], (glb) => glb.addNode("Bow", null));
  succeed(["set", male, "--physics", file, "0", "drag=0.1"]);
  assert.match(succeed(["set", female, "--physics", file, "A_springbone", "drag=0.9"]).stderr, /another body shape/);

  const again = wearable("female2.glb", ["A_springbone", "C_springbone"]);
  refuse(["simulate", again, "--physics", file], new RegExp(`${hashOf(again)}.*${hashOf(male)}.*--rekey`));
  refuse(["set", again, "--physics", file, "--rekey"], /--from/);
  const { stderr } = succeed(["set", again, "--physics", file, "--rekey", "--from", female]);
  assert.match(stderr, /B_springbone: gone.*C_springbone: new/s);
  const models = readMetadata(file);
  assert.deepEqual(Object.keys(models), [hashOf(male), hashOf(again)]);
  assert.deepEqual(Object.keys(models[hashOf(again)]), ["A_springbone", "C_springbone"]);
  assert.deepEqual([male, again].map((model) => models[hashOf(model)].A_springbone.drag), [0.1, 0.9]);
});

test("a value that is refused leaves the file as it was", () => {
  const model = wearable("refused.glb", ["A_springbone"]);
  const file = at("refused.json");
  refuse(["set", model, "--physics", file, "all", "drag=0,5"], /decimal point/);
  assert.ok(!fs.existsSync(file));
  succeed(["set", model, "--physics", file, "all", "drag=0.25"]);
  const before = fs.readFileSync(file, "utf8");
  refuse(["set", model, "--physics", file, "all", "drag=0.5", "stiffness=4.5"], /from 0 to 4/);
  assert.equal(fs.readFileSync(file, "utf8"), before);
});

test("the advice for a model without physics works, and a set value moves as an override does", () => {
  const model = hangingChain().write(at("plain.glb"));
  const file = at("plain.tassel.json");
  refuse(["simulate", model], /tassel set .* --physics .* BONE model=spring/);
  for (const [kind, assignment] of [["spring", "drag=0.1"], ["whip", "response_lateral=0.2"], ["verlet", "elasticity=5"]]) {
    succeed(["set", model, "--physics", file, "Hair_1", `model=${kind}`]);
    const plain = simulate(model, "--physics", file);
    const overridden = simulate(model, "--physics", file, "--set", `Hair_1.${assignment}`);
    succeed(["set", model, "--physics", file, "Hair_1", assignment]);
    assert.equal(largestGap(simulate(model, "--physics", file), overridden), 0);
    assert.ok(largestGap(plain, overridden) > 0.005, kind);
  }
});

test("a Townstead definition is tuned in place, segments included", needsData, () => {
  write(at("pack/data/x/attachment/geo/coon.geo.json"), fs.readFileSync(data("bedrock/raccoon.geo.json")));
  const file = write(at("pack/data/x/attachment/coon.json"), '{\n  // a pet\n  "geometry": "coon",\n  "bone": "body"\n}\n');
  const bonesOf = () => simulate(file, "--motion", "spin", "--seconds", 0.1)[0].bones.size;
  succeed(["set", file, "--physics", file, "tail", "segments=3", "sway=2"]);
  assert.equal(bonesOf(), 3);
  succeed(["set", file, "--physics", file, "0", "segments=5"]);
  assert.equal(bonesOf(), 5);
  refuse(["set", file, "--physics", file, "0", "segments=9"], /chain 0.*"tail".*2 to 8/);
  assert.match(fs.readFileSync(file, "utf8"), /\/\/ a pet/);
});
