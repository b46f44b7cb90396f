// The manual stays true: its commands run, its code is from the examples, and its links and names exist.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { executable, root, scratch, succeed } from "./support/cli.mjs";

const at = scratch();
const read = (file) => fs.readFileSync(path.resolve(root, file), "utf8");
const filesIn = (folder, pattern) =>
  fs
    .readdirSync(path.join(root, folder), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => path.join(folder, name));

const FENCE = /^ *```(\w*)\n(.*?)^ *```$/gms;
const blocksOf = (page, ...languages) =>
  [...read(page).matchAll(FENCE)].filter(([, language]) => languages.includes(language)).map(([, , code]) => code);
const proseOf = (page) => read(page).replace(FENCE, "");
const unindented = (code) => `\n${code.replace(/^ +/gm, "")}`;

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const pages = ["README.md", ...filesIn("docs", /\.md$/)];
const examples = filesIn("examples", /\.(c|mjs)$/);
const headers = filesIn("include", /\.h$/).map(read).join("\n");

/** Running `make test` from inside itself would never end, so such a block only has to name real targets. */
function checkMakeBlock(code) {
  for (const line of code.trim().split("\n")) {
    const [program, ...words] = line.replace(/#.*/, "").trim().split(/\s+/);
    assert.equal(program, "make", `a block that builds the project holds nothing else: ${line}`);
    for (const target of words.filter((word) => !word.includes("=")))
      assert.match(read("Makefile"), new RegExp(`^${target}:`, "m"), `the Makefile has no target ${target}`);
  }
}

function runBlock(code, cwd) {
  const env = { ...process.env, PATH: path.dirname(executable) + path.delimiter + process.env.PATH };
  const options = { cwd, env, encoding: "utf8", maxBuffer: 1 << 28, timeout: 300_000 };
  const { status, stderr } = spawnSync("bash", ["-euo", "pipefail", "-c", code], options);
  assert.equal(status, 0, `${code}\n${stderr}`);
}

for (const page of pages) {
  if (blocksOf(page, "sh").length > 0) {
    test(`${page}: its commands run, in order, in an empty folder`, () => {
      fs.mkdirSync(at(page), { recursive: true });
      for (const code of blocksOf(page, "sh")) {
        if (/^make\b/m.test(code)) checkMakeBlock(code);
        else runBlock(code, at(page));
      }
    });
  }

  test(`${page}: its code, links and names are real`, () => {
    assert.deepEqual(blocksOf(page, "", "shell", "console", "ts", "javascript"), [], "nothing tests these");
    if (page !== "docs/install.md") assert.deepEqual(blocksOf(page, "bash", "cmake"), [], "only install.test.mjs runs these");
    for (const code of blocksOf(page, "json")) JSON.parse(code);
    for (const code of blocksOf(page, "c", "js")) {
      const found = examples.some((example) => unindented(read(example)).includes(unindented(code)));
      assert.ok(found, `no example holds:\n${code}`);
    }

    const prose = proseOf(page);
    for (const [, link] of prose.replace(/`[^`]*`/g, "").matchAll(/\]\((?!https?:)([^)]+)\)/g)) {
      const [name, anchor] = link.split("#");
      const target = path.resolve(root, name ? path.join(path.dirname(page), name) : page);
      assert.ok(fs.existsSync(target), `there is no ${link}`);
      if (anchor) assert.ok(anchorsOf(target).includes(anchor), `there is no heading for ${link}`);
    }
    for (const [, name] of prose.matchAll(/`(tassel_(?:world|instance|rig|collider|model|physics|run|default)_\w+)/g))
      assert.match(headers, new RegExp(`\\b${name}\\b`), `the headers have no ${name}`);
    for (const [, file] of prose.matchAll(/`((?:src|cli|tests|bench|examples|cmake|scripts)\/[a-z\d_/.-]+)`/g))
      assert.ok(fs.existsSync(path.join(root, file)), `there is no ${file}`);
  });
}

test("the README links to every page", () => {
  assert.deepEqual(pages.slice(1).filter((page) => !read("README.md").includes(`(${page})`)), []);
});

const runExample = (name, ...args) =>
  execFileSync(path.join(path.dirname(executable), "examples", name), args, { encoding: "utf8" });

test("the game loop culls all but its nearest eight, and replays a snapshot to the bit", () => {
  succeed(["sample", "-o", at("game")]);
  const output = runExample("game_loop", at("game/sample.glb"), at("game/sample.tassel.json"));
  assert.equal(output, "8 awake, 0 asleep, 4 culled\nthe replay matches\n");
});

test("the verlet examples do what they say", () => {
  const numbers = (text, pattern) => [...text.matchAll(pattern)].map(([, number]) => Number(number));
  const [, free, blocked] = runExample("verlet_2d").trim().split("\n").at(-1).split(/ +/).map(Number);
  assert.ok(Math.abs(free + 90) < 15 && blocked > -60, "one chain hangs, and the circle holds the other up");
  const turns = numbers(runExample("verlet_garden"), /by (\S+) degrees/g);
  assert.deepEqual(turns.map(Math.sign), [1, -1, 1], "what hangs and what stands turn opposite ways in one wind");
  const bends = numbers(runExample("verlet_character"), /by +(\S+) degrees/g);
  assert.ok(bends.length === 12 && Math.max(...bends) - Math.min(...bends) > 10, `${bends}`);
});

test("some test runs each example", () => {
  const tests = filesIn("tests", /\.(c|mjs|sh)$/).map(read).join("\n");
  const isRun = (example) => new RegExp(`["/]${path.basename(example, ".c")}"`).test(tests);
  assert.deepEqual(examples.filter((example) => !isRun(example)), []);
});
