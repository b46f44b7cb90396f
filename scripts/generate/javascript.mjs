// The JavaScript reference: a page for each entry of the npm package, from its built declarations.
import path from "node:path";
import ts from "typescript";
import { readDeclarations } from "./declarations.mjs";
import { code, fenced, page } from "./markdown.mjs";

const KINDS = [
  { word: "class", title: "Classes", is: ts.isClassDeclaration },
  { word: "function", title: "Functions", is: ts.isFunctionDeclaration },
  { word: "const", title: "Constants", is: ts.isVariableDeclaration },
  { word: "interface", title: "Interfaces", is: ts.isInterfaceDeclaration },
  { word: "type", title: "Types", is: ts.isTypeAliasDeclaration },
];
const SUMMARIES = {
  tassel: "The npm package: the runtime, files and tools.",
  "tassel/three": "The binding for three.js.",
  "tassel/play": "A small download of the three.js binding, for games that only play rig files.",
};

const printer = ts.createPrinter();
const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile());
const statementOf = (node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node);
const kindOf = (symbol) => KINDS.find(({ is }) => is(symbol.declarations[0]));
const titleOf = (symbol) => `${kindOf(symbol).word} ${symbol.name}`;
const anchorOf = (symbol) => titleOf(symbol).toLowerCase().replace(" ", "-");
const fileOf = (specifier) => `${specifier.replace("/", "-")}.js.md`;
const unlinked = (text) => text.replace(/\{@link ([^}]+)\}/g, (_, name) => code(name));

/** A base class that is not exported is a detail, so its members are shown as the class's own. */
function classText(node, { checker, isOurs, isPublic, isExported }) {
  const members = [...node.members];
  let base = node;
  const baseOf = ({ heritageClauses = [] }) => heritageClauses.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  for (let next; (next = baseOf(base)); ) {
    const { symbol } = checker.getTypeAtLocation(next);
    if (isExported(symbol) || !isOurs(symbol.declarations[0])) break;
    [base] = symbol.declarations;
    const nameOf = (member) => member.name?.getText() ?? "constructor";
    const overridden = new Set(members.map(nameOf));
    members.push(...base.members.filter((member) => !overridden.has(nameOf(member))));
  }
  const shown = members.filter(isPublic);
  const heritage = baseOf(base) ? ` extends ${print(baseOf(base))}` : "";
  const lines = shown.map((member) => print(member).replace(/^/gm, "    "));
  return { nodes: shown, text: [`class ${node.name.text}${heritage} {`, ...lines, "}"].join("\n") };
}

/** Its `nodes` are the syntax that is shown. */
function describe(symbol, declared) {
  const declarations = symbol.declarations.map((node) => {
    const statement = statementOf(node);
    const comment = statement.jsDoc?.at(-1).getText().slice(3, -2).replace(/^ *\* ?/gm, "").trim();
    const plain = print(statement).replace(/^[^]*?^(export |declare )+/m, "").replace(/^\/\*\*[^]*?\*\/\n/, "");
    const { nodes, text } = ts.isClassDeclaration(node) ? classText(node, declared) : { nodes: [node], text: plain };
    return { nodes, parts: [...(comment ? [comment] : []), fenced("ts", text)].map(unlinked) };
  });
  return { nodes: declarations.flatMap(({ nodes }) => nodes), parts: declarations.flatMap(({ parts }) => parts) };
}

/** The package's own types that some syntax names. */
function typesIn(node, declared, found = new Set()) {
  const name = ts.isTypeReferenceNode(node) ? node.typeName : (node.exprName ?? (ts.isExpressionWithTypeArguments(node) && node.expression));
  const symbol = name && declared.symbolOf(declared.checker.getSymbolAtLocation(name));
  if (symbol?.declarations && kindOf(symbol) && declared.isOurs(symbol.declarations[0])) found.add(symbol);
  ts.forEachChild(node, (child) => void typesIn(child, declared, found));
  return found;
}

/** Each entry's `name`, its `file` and `summary`, and its page's `text`. What several export is on the first's page. */
export function javascriptPages() {
  const declared = readDeclarations();
  const homes = new Map();
  for (const { specifier, exports } of declared.entries.toReversed())
    for (const symbol of exports) homes.set(declared.symbolOf(symbol), fileOf(specifier));

  return declared.entries.map(({ specifier, file: source, exports }) => {
    const file = fileOf(specifier);
    const link = (symbol) => `[${code(symbol.name)}](${homes.get(symbol) === file ? "" : homes.get(symbol)}#${anchorOf(symbol)})`;
    const exported = exports.map(declared.symbolOf).sort((a, b) => a.name.localeCompare(b.name, "en"));
    // This grows as it is read, by the types that are used but not exported.
    const own = exported.filter((symbol) => homes.get(symbol) === file);
    const sections = new Map();
    for (const symbol of own) {
      const { nodes, parts } = describe(symbol, declared);
      const used = [...nodes.reduce((found, node) => typesIn(node, declared, found), new Set())].filter((type) => type !== symbol);
      for (const type of used.filter((type) => !homes.has(type))) {
        homes.set(type, file);
        own.push(type);
      }
      sections.set(symbol, [`### ${titleOf(symbol)}`, ...parts, ...(used.length ? [`See ${used.map(link).join(", ")}.`] : [])]);
    }
    const groups = [
      ...KINDS.map((kind) => [kind.title, exported.filter((symbol) => kindOf(symbol) === kind)]),
      ["Used, but not exported", own.filter((symbol) => !exported.includes(symbol))],
    ].filter(([, symbols]) => symbols.length);
    const index = groups.map(([title, symbols]) => `- **${title}:** ${symbols.map(link).join(", ")}`).join("\n");
    const body = groups.flatMap(([title, symbols]) => {
      const parts = symbols.flatMap((symbol) => sections.get(symbol) ?? []);
      return parts.length ? [`## ${title}`, ...parts] : [];
    });
    const summary = SUMMARIES[specifier];
    const from = `the declarations of ${path.posix.dirname(source).replace("dist", "src")}`;
    return { name: specifier, file, summary, text: page(from, code(`import … from "${specifier}"`), [summary, index, ...body]) };
  });
}
