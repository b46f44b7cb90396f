// What the npm package exports, as TypeScript reads its built declarations.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { root } from "../node/support/cli.mjs";

const printer = ts.createPrinter({ removeComments: true });
const isOurs = (node) => node.getSourceFile().fileName.startsWith(path.join(root, "js/dist"));
const isPublic = (node) =>
  !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
  !(node.name && ts.isPrivateIdentifier(node.name));

// How a function takes its options apart is its own business.
function print(node) {
  return printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/\s+/g, " ")
    .replace(/\{ [\w, .]+ \}(?=\??:)/g, "options")
    .replace(/^(export |declare )+|;$/g, "");
}

// With inherited members, since a base class need not be exported itself.
function describeMembers(checker, symbol, node, exportedNames) {
  const inherited = checker.getDeclaredTypeOfSymbol(symbol).getProperties();
  const members = [...node.members, ...inherited.flatMap((member) => member.declarations ?? [])];
  const title = `${ts.isClassDeclaration(node) ? "class" : "interface"} ${node.name.text}`;
  const bases = (node.heritageClauses ?? [])
    .flatMap(({ types }) => types)
    .filter((base) => {
      const declaration = checker.getTypeAtLocation(base).symbol.declarations[0];
      return !isOurs(declaration) || exportedNames.has(declaration.name.text);
    });
  return [
    title,
    ...bases.map((base) => `${title} extends ${print(base)}`),
    ...members.filter((member) => isOurs(member) && isPublic(member)).map((member) => `${title}: ${print(member)}`),
  ];
}

function describeExport(checker, exported, exportedNames) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  return symbol.declarations.flatMap((node) => {
    if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node))
      return describeMembers(checker, symbol, node, exportedNames);
    if (ts.isTypeAliasDeclaration(node) && ts.isUnionTypeNode(node.type))
      return node.type.types.map((choice) => `type ${exported.name} | ${print(choice)}`);
    return ts.isVariableDeclaration(node) ? `const ${print(node)}` : print(node);
  });
}

export function describeNpm() {
  const { name, exports, bin } = JSON.parse(fs.readFileSync(path.join(root, "package.json")));
  const entries = Object.entries(exports).map(([key, { types }]) => ({
    specifier: name + key.slice(1),
    file: types && path.join(root, types),
  }));
  const typed = entries.filter(({ file }) => file);
  const program = ts.createProgram(
    typed.map(({ file }) => file),
    { module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] },
  );
  const checker = program.getTypeChecker();
  const exportsOf = (file) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  const exportedNames = new Set(typed.flatMap(({ file }) => exportsOf(file).map(({ name }) => name)));
  return [
    ...Object.keys(bin).map((command) => `bin ${command}`),
    ...entries.map(({ specifier }) => `entry ${specifier}`),
    ...typed.flatMap(({ specifier, file }) =>
      exportsOf(file)
        .flatMap((exported) => describeExport(checker, exported, exportedNames))
        .map((line) => `${specifier} ${line}`),
    ),
  ];
}
