// Builds the library and the command line as WebAssembly.
import fs from "node:fs";
import path from "node:path";
import { describeAbi } from "./abi.mjs";
import { compile, filesIn, link, root } from "./toolchain.mjs";

/** Each layer, with those whose headers it may see. */
const layers = { runtime: [], base: [], formats: ["base"], tools: ["formats", "base"] };

// Only the runtime runs every frame, so the rest is built for size.
const forSpeed = ["-O2"];
const forSize = ["-Oz", "-flto"];

export function libraryUnits() {
  return Object.entries(layers).flatMap(([layer, others]) => {
    if (!fs.existsSync(path.join(root, "src", layer))) return [];
    const flags = [...(layer === "runtime" ? forSpeed : forSize), ...[layer, ...others].map((name) => `-Isrc/${name}`)];
    return filesIn(`src/${layer}`, ".c").map((source) => ({ source, flags }));
  });
}

export async function writeAbi() {
  const sources = filesIn("js/src", ".ts").filter((file) => !file.endsWith("/abi.ts"));
  const code = sources.map((file) => fs.readFileSync(path.join(root, file), "utf8")).join("\n");
  const abi = await describeAbi("js/native/shim.h", code);
  fs.writeFileSync(path.join(root, "js/src/wasm/abi.ts"), abi.text);
  return abi.exports;
}

export async function buildLibrary(exports) {
  const objects = await compile([...libraryUnits(), { source: "js/native/shim.c", flags: forSize }]);
  // Below 2 GiB, every address is the same number in JavaScript whether it is read as signed or not.
  const flags = [
    "-mexec-model=reactor",
    `-Wl,--max-memory=${2 ** 31},--compress-relocations`,
    ...exports.map((name) => `-Wl,--export=${name}`),
  ];
  await link(objects, "js/dist/tassel.wasm", flags);
}

export async function buildCommandLine() {
  const headers = ["cli", "scenes", "bench", "bench/reference", "src/base", "src/formats"].map(
    (folder) => `-I${folder}`,
  );
  const sources = ["cli", "scenes", "bench"].flatMap((folder) => filesIn(folder, ".c"));
  // The benchmark's reference must be compiled as the runtime is.
  const units = sources.map((source) => ({ source, flags: [...forSpeed, ...headers] }));
  await link(await compile([...libraryUnits(), ...units]), "js/dist/tassel-cli.wasm", [`-Wl,--max-memory=${2 ** 31}`]);
}
