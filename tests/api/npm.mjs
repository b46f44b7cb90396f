// What the npm package exports, as TypeScript reads its built declarations.
import ts from "typescript";
import { readDeclarations } from "../../scripts/generate/declarations.mjs";

const printer = ts.createPrinter({ removeComments: true });

// How a function takes its options apart is its own business.
function print(node) {
  return printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/\s+/g, " ")
    .replace(/\{ [\w, .]+ \}(?=\??:)/g, "options")
    .replace(/^(export |declare )+|;$/g, "");
}

// With inherited members, since a base class need not be exported itself.
function describeMembers({ checker, isOurs, isPublic, isExported }, symbol, node) {
  const inherited = checker.getDeclaredTypeOfSymbol(symbol).getProperties();
  const members = [...node.members, ...inherited.flatMap((member) => member.declarations ?? [])];
  const title = `${ts.isClassDeclaration(node) ? "class" : "interface"} ${node.name.text}`;
  const bases = (node.heritageClauses ?? [])
    .flatMap(({ types }) => types)
    .filter((base) => {
      const { symbol } = checker.getTypeAtLocation(base);
      return !isOurs(symbol.declarations[0]) || isExported(symbol);
    });
  return [
    title,
    ...bases.map((base) => `${title} extends ${print(base)}`),
    ...members.filter((member) => isOurs(member) && isPublic(member)).map((member) => `${title}: ${print(member)}`),
  ];
}

function describeExport(declared, exported) {
  const symbol = declared.symbolOf(exported);
  return symbol.declarations.flatMap((node) => {
    if (ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node)) return describeMembers(declared, symbol, node);
    if (ts.isTypeAliasDeclaration(node) && ts.isUnionTypeNode(node.type))
      return node.type.types.map((choice) => `type ${exported.name} | ${print(choice)}`);
    return ts.isVariableDeclaration(node) ? `const ${print(node)}` : print(node);
  });
}

export function describeNpm() {
  const declared = readDeclarations();
  const { name, exports, bin } = declared.manifest;
  return [
    ...Object.keys(bin).map((command) => `bin ${command}`),
    ...Object.keys(exports).map((key) => `entry ${name}${key.slice(1)}`),
    ...declared.entries.flatMap(({ specifier, exports }) =>
      exports.flatMap((exported) => describeExport(declared, exported)).map((line) => `${specifier} ${line}`),
    ),
  ];
}
