// `npm install` from a git URL, which builds the WebAssembly from the last commit. It needs the npm registry.
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root, scratch } from "../node/support/cli.mjs";
import { install, useInstalledPackage } from "../node/support/package.mjs";

test("the package installs from a git URL and does its main jobs", () => {
  const app = scratch()("app");
  install(app, `git+${pathToFileURL(root)}`);
  useInstalledPackage(app);
});
