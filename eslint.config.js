import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["build*/", "out/", "**/dist/"]),
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  {
    // Tests and examples hold code for both: what runs in Node, and what it sends to a page.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" },
  },
);
