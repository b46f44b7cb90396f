// The npm package's built declarations, as TypeScript reads them.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const root = fileURLToPath(new URL("../../", import.meta.url));

const isOurs = (node) => node.getSourceFile().fileName.startsWith(path.join(root, "js/dist"));
const isPublic = (node) =>
  !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
  !(node.name && ts.isPrivateIdentifier(node.name));

/** Each of `entries` has the `specifier` that imports it, its `file` of declarations, and its `exports`. */
export function readDeclarations() {
  const manifest = JSON.parse(fs.readFileSync(path.join(root, "package.json")));
  const typed = Object.entries(manifest.exports).filter(([, { types }]) => types);
  const program = ts.createProgram(
    typed.map(([, { types }]) => path.join(root, types)),
    { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] },
  );
  const checker = program.getTypeChecker();
  const entries = typed.map(([key, { types }]) => ({
    specifier: manifest.name + key.slice(1),
    file: path.posix.normalize(types),
    exports: checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path.join(root, types)))),
  }));
  const symbolOf = (symbol) => (symbol?.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const exported = new Set(entries.flatMap(({ exports }) => exports.map(symbolOf)));
  return { manifest, checker, entries, symbolOf, isOurs, isPublic, isExported: (symbol) => exported.has(symbol) };
}
