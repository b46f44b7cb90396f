// The public API against its record. install.test.mjs runs the C programs of version 1.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { compareApi } from "../api/record.mjs";
import { root, succeed } from "./support/cli.mjs";
import { run } from "./support/package.mjs";

const { lost, added } = await compareApi();

test("nothing that was released has gone or changed", () => {
  assert.ok(lost.length === 0, `Programs may rely on these (see docs/compatibility.md):\n${lost.join("\n")}`);
});

test("all that is public is in the record", () => {
  assert.ok(added.length === 0, `If these are meant to be public for good, run \`make api\`:\n${added.join("\n")}`);
});

test("the JavaScript program of version 1 still runs", () => {
  run(root, process.execPath, "tests/version1/program.mjs");
});

test("the library, CMake and npm agree on the version", () => {
  const read = (name) => fs.readFileSync(path.join(root, name), "utf8");
  const { version } = JSON.parse(read("package.json"));
  assert.equal(/project\(tassel VERSION (\S+)/.exec(read("CMakeLists.txt"))[1], version);
  assert.ok(succeed(["--version"]).stdout.split(/\s/).includes(version));
});
