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

function print(node) {
  return printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/\s+/g, " ")
    .replace(/^(export |declare )+|;$/g, "");
}

// With inherited members, since a base class need not be exported itself.
function describeMembers(checker, symbol, node) {
  const inherited = checker.getDeclaredTypeOfSymbol(symbol).getProperties();
  const members = [...node.members, ...inherited.flatMap((member) => member.declarations ?? [])];
  const title = `${ts.isClassDeclaration(node) ? "class" : "interface"} ${node.name.text}`;
  return [
    [title, ...(node.heritageClauses ?? []).map((clause) => print(clause).trim())].join(" "),
    ...members.filter((member) => isOurs(member) && isPublic(member)).map((member) => `${title}: ${print(member)}`),
  ];
}

function describeExport(checker, exported) {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  return symbol.declarations.flatMap((node) => {
    if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) return describeMembers(checker, symbol, node);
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
  return [
    ...Object.keys(bin).map((command) => `bin ${command}`),
    ...entries.map(({ specifier }) => `entry ${specifier}`),
    ...typed.flatMap(({ specifier, file }) =>
      checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)))
        .flatMap((exported) => describeExport(checker, exported))
        .map((line) => `${specifier} ${line}`),
    ),
  ];
}
