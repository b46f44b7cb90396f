// A Vite plugin that gives the page every sample of `tassel sample`, under samples/, with an index.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const commandLine = fileURLToPath(new URL("../js/dist/cli/main.js", import.meta.url));

function sample(...args) {
  const result = spawnSync(process.execPath, [commandLine, "sample", ...args], { encoding: "utf8" });
  if (result.status !== 0) throw new Error(`tassel sample ${args.join(" ")} failed:\n${result.stderr}`);
  return result;
}

/** Gives the files' contents by their paths in the page. */
function generate() {
  const assets = new Map();
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "tassel-samples-"));
  try {
    const index = [...sample("--list").stdout.matchAll(/^(\S+) +(.+)$/gm)].map(([, name, summary]) => {
      const folder = path.join(scratch, name);
      // The command ends by suggesting a `tassel render` that shows the sample off; the studio starts the same way.
      const { stderr } = sample(name, "-o", folder);
      const option = (flag) => new RegExp(` --${flag} (\\S+)`).exec(stderr)?.[1];
      const files = fs
        .readdirSync(folder, { recursive: true })
        .filter((file) => fs.statSync(path.join(folder, file)).isFile())
        .map((file) => file.replaceAll(path.sep, "/"))
        .sort();
      for (const file of files) assets.set(`samples/${name}/${file}`, fs.readFileSync(path.join(folder, file)));
      const wind = option("wind")?.split(",").map(Number);
      return { name, summary, files, clip: option("clip"), motion: option("motion"), wind };
    });
    return assets.set("samples/index.json", JSON.stringify(index));
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

export function samples() {
  return {
    name: "tassel-samples",
    generateBundle() {
      for (const [fileName, source] of generate()) this.emitFile({ type: "asset", fileName, source });
    },
    configureServer({ middlewares }) {
      const assets = generate();
      middlewares.use(({ url }, response, next) => {
        const contents = assets.get(url.slice(1));
        return contents ? response.end(contents) : next();
      });
    },
  };
}
