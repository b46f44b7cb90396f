// The npm tarball, from outside the checkout: in Node, under TypeScript, and under Vite in Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import * as vite from "vite";
import { launchChromium } from "./support/browser.mjs";
import { root, scratch, write } from "./support/cli.mjs";
import { install, run, useInstalledPackage } from "./support/package.mjs";

const at = scratch();
const app = at("app");
let browser;

before(async () => {
  // Packed from a copy with no `prepare` script, which would rebuild files that other tests are reading.
  const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json")));
  write(at("source/package.json"), { ...manifest, scripts: {} });
  for (const name of manifest.files.filter((name) => fs.existsSync(path.join(root, name)))) {
    fs.cpSync(path.join(root, name), at("source", name), { recursive: true });
  }
  install(app, "--offline", at("source", run(at("source"), "npm", "pack", "--silent").trim()));
  browser = await launchChromium();
});
after(() => browser?.close());

test("it runs the examples and `npx tassel bake` with nothing else installed", () => {
  assert.deepEqual(
    fs.readdirSync(at("app/node_modules")).filter((name) => !name.startsWith(".")),
    ["tassel"],
  );
  useInstalledPackage(app);
});

test("it runs the three.js example", () => {
  fs.symlinkSync(path.join(root, "node_modules/three"), at("app/node_modules/three"));
  fs.copyFileSync(path.join(root, "examples/three.mjs"), at("app/three.mjs"));
  assert.match(run(app, "node", "three.mjs", "sample.glb", "sample.tassel.json"), /is at -?\d[^]*culled: \d/);
});

test("its types hold together in a strict project, and catch mistakes", () => {
  write(
    at("app/typed.ts"),
    `import { Rig, World } from "tassel";
     const world = new World();
     const rig = Rig.create({ bones: [], groups: [{ solver: "whip", params: { maxAngle: 30 } }] });
     export const pose: Float32Array = world.createInstance(rig).getPose();
     export const drag: number = world.createInstance(rig).getParam("drag", 0);
     // @ts-expect-error a rig comes from Rig.create
     new Rig();
     // @ts-expect-error a spring has no maxAngle
     Rig.create({ bones: [], groups: [{ solver: "spring", params: { maxAngle: 30 } }] });`,
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "nodenext",
    target: "es2022",
    types: [],
    skipDefaultLibCheck: true,
  };
  write(at("app/tsconfig.json"), { compilerOptions, files: ["typed.ts"] });
  const { stdout } = spawnSync(process.execPath, [path.join(root, "node_modules/typescript/bin/tsc"), "-p", app], {
    encoding: "utf8",
  });
  assert.equal(stdout, "");
});

const page = `<!doctype html><link rel="icon" href="data:,"><script type="module">
  import { Vector3 } from "three";
  import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
  import { attach } from "tassel/three";
  import modelUrl from "./sample.glb?url";
  import physics from "./sample.tassel.json";
  const gltf = await new GLTFLoader().loadAsync(modelUrl);
  const character = await attach(gltf, { physics, maxMillisecondsPerFrame: 0 });
  const tip = character.bones[character.instance.rig.groups[0].bones.at(-1)];
  character.update(0);
  const start = tip.getWorldPosition(new Vector3());
  character.world.setWind({ acceleration: [30, 0, 0] });
  for (let frame = 0; frame < 60; frame++) character.update(1 / 60);
  window.blown = tip.getWorldPosition(new Vector3()).x - start.x;
</script>`;

for (const mode of ["dev", "build"]) {
  test(`it works in Chromium under \`vite ${mode}\`, with no configuration`, async (t) => {
    write(at("app/index.html"), page);
    const address = { host: "127.0.0.1", port: 0 };
    const config = { root: app, configFile: false, logLevel: "error", server: address, preview: address };
    if (mode === "build") await vite.build(config);
    const server = mode === "build" ? await vite.preview(config) : await (await vite.createServer(config)).listen();
    const tab = await browser.newPage();
    t.after(() => tab.close().then(() => server.close()));
    const failure = new Promise((_, reject) => {
      tab
        .on("pageerror", reject)
        .on("console", (message) => message.type() === "error" && reject(new Error(message.text())));
    });
    const finish = tab
      .goto(server.resolvedUrls.local[0])
      .then(() => tab.waitForFunction(() => window.blown, null, { timeout: 120_000 }));
    assert.ok((await (await Promise.race([finish, failure])).jsonValue()) > 0.01);
  });
}

test("with no compiler, the build says what to install", () => {
  const { status, stderr } = spawnSync(process.execPath, [path.join(root, "js/build/main.mjs")], {
    env: { PATH: app },
    encoding: "utf8",
  });
  assert.equal(status, 1);
  assert.match(stderr, /clang was not found[^]*apt install clang lld wasi-libc/);
});
