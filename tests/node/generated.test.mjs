// What `make generate` makes of the property table.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { generatedFiles } from "../../scripts/generate/files.mjs";
import { writeSchema } from "../../scripts/generate/schema.mjs";
import { readTable } from "../../scripts/generate/table.mjs";
import { executable, root } from "./support/cli.mjs";

const table = readTable(path.join(path.dirname(executable), "print_table"));
const compile = (source) => new Ajv({ strict: false }).compile(JSON.parse(writeSchema(source)));

test("the generated files are fresh", () => {
  const files = generatedFiles(table, executable);
  for (const name of fs.readdirSync(path.join(root, "docs/reference")))
    assert.ok(`docs/reference/${name}` in files, `nothing generates docs/reference/${name}`);
  for (const [name, text] of Object.entries(files))
    assert.ok(fs.readFileSync(path.join(root, name), "utf8") === text, `${name} is stale: run \`make generate\``);
});

test("the JavaScript reference has each name that the package really exports", async () => {
  for (const entry of ["tassel", "tassel/three", "tassel/play"]) {
    const text = fs.readFileSync(path.join(root, `docs/reference/${entry.replace("/", "-")}.js.md`), "utf8");
    const names = Object.keys(await import(entry));
    assert.deepEqual(names.filter((name) => !new RegExp(`#(class|function|const)-${name.toLowerCase()}\\)`).test(text)), []);
  }
});

test("the schema refuses mistakes", () => {
  const isValid = compile(table);
  const spring = { model: "spring", root: "Hair" };
  const whip = { model: "whip", bones: ["Tail"] };
  assert.ok(isValid({ groups: [{ ...spring, limit: { pitch: 20 }, center: null }, { ...whip, segments: 2 }] }));
  const groups = [
    { model: "spring" },
    { ...spring, bones: ["Hair"] },
    { ...spring, drag: 1.5 },
    { ...spring, stifness: 1 },
    { ...spring, gravityDir: [0, 1] },
    { ...whip, segments: 1 },
    { ...whip, response_turn: 1 },
    { model: "verlet", root: "Cape", mass: { curve: [[0, 1, 2]] } },
  ];
  for (const group of groups) assert.ok(!isValid({ groups: [group] }), JSON.stringify(group));
  assert.ok(!isValid({ groups: [], colliders: [{ shape: "capsule", radius: 1 }] }));
  assert.ok(!isValid({ groups: [], version: table.versions.length + 1 }));
});

test("a newer property or solver is valid only in a file of its version", () => {
  const later = structuredClone(table);
  const since = later.versions.length + 1;
  const [spring] = later.solvers;
  const row = { ...spring.rows.find(({ name }) => name === "drag"), name: "novel", key: "novel", since };
  later.versions.push(since);
  later.solvers.push({ ...structuredClone(spring), name: "fresh", since });
  for (const kind of [spring, later.shapes[0], later.rig]) kind.rows.push(row);
  const isValid = compile(later);
  const files = [
    { groups: [{ model: "spring", root: "Hair", novel: 1 }] },
    { groups: [{ model: "fresh", root: "Hair" }] },
    { groups: [], colliders: [{ shape: "sphere", radius: 1, novel: 1 }] },
    { groups: [], settings: { novel: 1 } },
  ];
  for (const file of files) {
    const verdicts = [{}, { version: since - 1 }, { version: since }].map((top) => isValid({ ...top, ...file }));
    assert.deepEqual(verdicts, [false, false, true], JSON.stringify(file));
  }
  assert.ok(isValid({ version: 1, groups: [{ model: "spring", root: "Hair", drag: 1 }] }));
});
