// What the C headers declare, as clang reads them.
import fs from "node:fs";
import path from "node:path";
import { clang } from "../../js/build/toolchain.mjs";
import { root } from "../node/support/cli.mjs";

const children = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);
const typeOf = (node) => node.type.qualType.replaceAll("_Bool", "bool");
const valueOf = (node) => node?.value ?? (node?.inner && valueOf(node.inner[0]));

function describeEnum(node) {
  let value = -1;
  return children(node, "EnumConstantDecl")
    .filter(({ name }) => name.startsWith("TASSEL_"))
    .map((constant) => {
      value = Number(valueOf(constant.inner?.[0]) ?? value + 1);
      return `${node.name ? `enum ${node.name}` : "constant"} ${constant.name} = ${value}`;
    });
}

const filledByLibrary = `update_stats group_info param_info contact_query verlet_node frame bake_result clip_import
  preset rule finding swing`.split(/\s+/);

// A struct may grow if the library fills it in or gives its defaults. The others record how many fields they have.
function describeStruct(node, names) {
  const fields = children(node, "FieldDecl");
  const name = node.name.replace("tassel_", "");
  const mayGrow = names.has(`tassel_default_${name}`) || filledByLibrary.includes(name);
  return [
    `struct ${node.name} ${mayGrow ? "may grow" : `has ${fields.length} fields`}`,
    ...fields.map((field, i) => `struct ${node.name} ${String(i).padStart(2, "0")} ${field.name}: ${typeOf(field)}`),
  ];
}

function describe(node, names) {
  if (node.kind === "EnumDecl") return describeEnum(node);
  if (!node.name?.startsWith("tassel_")) return [];
  if (node.kind === "FunctionDecl") return `function ${node.name}: ${typeOf(node)}`;
  if (node.kind === "TypedefDecl") return `typedef ${node.name}: ${typeOf(node)}`;
  return node.completeDefinition ? describeStruct(node, names) : [];
}

export async function describeC() {
  const headers = fs.readdirSync(path.join(root, "include/tassel")).map((name) => `tassel/${name}`);
  const all = [...headers.flatMap((header) => ["-include", header]), "-xc", "/dev/null"];
  const tree = JSON.parse(await clang(["-fsyntax-only", "-Xclang", "-ast-dump=json", ...all]));
  const names = new Set(tree.inner.map(({ name }) => name));
  const macros = (await clang(["-E", "-dM", ...all])).match(/(?<=^#define )TASSEL_\w+/gm);
  return [
    ...headers.map((header) => `header ${header}`),
    ...macros.filter((name) => !name.endsWith("_H")).map((name) => `macro ${name}`),
    ...tree.inner.flatMap((node) => describe(node, names)),
  ];
}
