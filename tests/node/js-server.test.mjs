// The studio's server: what it serves, and all that it must not.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { serveStudio } from "../../js/dist/server/server.js";
import { executable, refuse, root, scratch, write } from "./support/cli.mjs";
import { hangingChain } from "./support/glb.mjs";

const at = scratch();
const page = path.dirname(write(at("page/index.html"), "<title>studio</title>"));
write(at("page/assets/app.js"), "1");
write(at("secret.txt"), "secret");
write(at("models/other.txt"), "secret");
fs.symlinkSync(at("secret.txt"), at("page/link.txt"));
fs.symlinkSync(at("secret.txt"), at("models/link.png"));

function writeModel(buffer) {
  const { json, bin } = hangingChain();
  write(at("models", buffer), bin);
  return write(at("models/chain.gltf"), {
    ...json,
    buffers: [{ ...json.buffers[0], uri: encodeURI(buffer) }],
    images: [{ uri: "link.png" }],
  });
}

const model = writeModel("key frames.bin");
const server = await serveStudio({ given: [{ role: "model", name: model }], port: 0, page });
after(() => server.close());
const { port } = new URL(server.url);

/** Sends the path and headers exactly as they are given, which fetch would not. */
async function request(target, options = {}) {
  const [response] = await once(http.request({ host: "127.0.0.1", port, path: target, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: Buffer.concat(await response.toArray()) };
}
const given = async () => JSON.parse((await request("/session.json")).body).given;

test("it serves the page, the model and the neighbours that the model names", async () => {
  assert.equal(new URL(server.url).hostname, "127.0.0.1");
  assert.equal(String((await request("/?x=1")).body), "<title>studio</title>");
  assert.match((await request("/assets/app.js")).headers["content-type"], /javascript/);
  const [{ role, files }] = await given();
  assert.equal(role, "model");
  assert.deepEqual(
    files.map((file) => file.path),
    [model, at("models/key frames.bin")],
  );
  for (const file of files) {
    const { body, headers } = await request(file.url);
    assert.deepEqual(body, fs.readFileSync(file.path));
    assert.equal(headers["content-type"], "application/octet-stream");
    assert.equal(headers["access-control-allow-origin"], undefined);
  }
});

test("it serves nothing else", async () => {
  const paths = [
    "/../secret.txt",
    "/%2e%2e/secret.txt",
    "/assets/../../secret.txt",
    "/..\\secret.txt",
    "/link.txt",
    "/assets",
    "/%",
    "/%00",
  ];
  const files = [
    "/files/other.txt",
    "/files/0/../other.txt",
    "/files/2",
    "/files/-1",
    "/files/",
    `/files/${at("secret.txt")}`,
    at("secret.txt"),
  ];
  for (const target of [...paths, ...files]) assert.equal((await request(target)).status, 404, target);
  for (const method of ["POST", "PUT", "DELETE", "OPTIONS"])
    assert.equal((await request("/files/0", { method })).status, 405);
});

test("it answers only to its own name and its own page", async () => {
  assert.equal((await request("/", { headers: { host: `localhost:${port}` } })).status, 200);
  const hosts = [`rebound.test:${port}`, `localhost.rebound.test:${port}`, "localhost", "127.0.0.1:1"];
  for (const headers of [...hosts.map((host) => ({ host })), { origin: "http://other.test" }, { origin: "null" }]) {
    for (const target of ["/", "/session.json", "/files/0", "/events"]) {
      assert.equal((await request(target, { headers })).status, 403, JSON.stringify(headers));
    }
  }
});

test("it tells the page of a new export, and follows the model's new neighbours", { timeout: 60_000 }, async () => {
  const [before] = await given();
  const [events] = await once(http.get(`${server.url}events`), "response");
  fs.rmSync(model);
  assert.equal((await request(before.files[0].url)).status, 404);
  writeModel("second.bin");
  let text = "";
  for await (const chunk of events) if ((text += chunk).includes("}\n\n")) break;
  assert.ok(text.endsWith(`event: change\ndata: ${JSON.stringify({ role: "model", name: model })}\n\n`));
  const [now] = await given();
  assert.ok(now.version > before.version);
  assert.equal(now.files[1].path, at("models/second.bin"));
  assert.equal((await request(before.files[1].url)).status, 404);
});

test("a port in use and a missing file are plain errors", async () => {
  await assert.rejects(serveStudio({ port: Number(port), page }), /in use. Choose another with --port/);
  refuse(["studio", at("absent\x1b[2J.glb"), "--no-open", "--port", 0], /^error: .*absent\\x1b\[2J\.glb: no such file/);
  refuse(["studio", "--no-open"], /npm package, which was not found/, {
    env: { ...process.env, TASSEL_PACKAGE: at("page") },
  });
  refuse(["studio", "--no-open"], /needs Node\.js/, { env: { PATH: at("page"), TASSEL_PACKAGE: root } });
});

test("the native `tassel studio` starts it", { timeout: 60_000 }, async (t) => {
  const args = ["studio", "chain.gltf", "--physics", "other.txt", "--no-open", "--port", "0"];
  for (const name of ["package.json", "js/dist"])
    fs.cpSync(path.join(root, name), at("package", name), { recursive: true });
  write(at("package/studio/dist/index.html"), "<html>");
  const env = { ...process.env, TASSEL_PACKAGE: at("package") };
  const child = spawn(executable, args, { env, cwd: at("models"), stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => child.kill());
  const [first] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = String(first).trim();
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.match(await (await fetch(url)).text(), /<html/i);
  const session = await (await fetch(`${url}session.json`)).json();
  assert.deepEqual(
    session.given.map(({ role, name }) => `${role} ${name}`),
    ["model chain.gltf", "physics other.txt"],
  );
});
