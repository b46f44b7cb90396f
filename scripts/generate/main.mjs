// make generate. Its arguments are the built programs print_table and, for the reference too, tassel.
import fs from "node:fs";
import { generatedFiles, generatedSources } from "./files.mjs";
import { readTable } from "./table.mjs";

const [printTable, executable] = process.argv.slice(2);
const table = readTable(printTable);
for (const [name, text] of Object.entries(executable ? generatedFiles(table, executable) : generatedSources(table))) {
  fs.writeFileSync(new URL(`../../${name}`, import.meta.url), text);
}
