import { writeCommands } from "./commands.mjs";
import { headerPages } from "./headers.mjs";
import { javascriptPages } from "./javascript.mjs";
import { code, page, tableOf } from "./markdown.mjs";
import { writeParameters } from "./parameters.mjs";
import { writePresets, writeRules } from "./rules.mjs";
import { writeSchema } from "./schema.mjs";
import { writeTypes } from "./types.mjs";

/** The pages of docs/reference, by name, with an index of them. */
function reference(table, executable) {
  const pages = [
    ["commands.md", "Commands", "Each command and option of `tassel`, and the samples.", writeCommands(executable)],
    ["parameters.md", "Parameters", "Each key of a group, a collider and the settings.", writeParameters(table)],
    ["presets.md", "Presets", "Values to start from.", writePresets(table)],
    ["rules.md", "Rules", "What `tassel check` finds.", writeRules(table)],
    ...javascriptPages().map(({ name, file, summary, text }) => [file, code(name), summary, text]),
    ...headerPages().map(({ name, summary, text }) => [`${name}.md`, code(name), summary, text]),
  ];
  const rows = pages.map(([file, title, summary]) => [`[${title}](${file})`, summary]);
  const index = page("the list of its pages", "Reference", [tableOf(["Page", "Covers"], rows)]);
  return [["README.md", index], ...pages.map(([file, , , text]) => [file, text])];
}

/** The text of each generated file that the npm package is built from, by its path from the project's root. */
export const generatedSources = (table) => ({
  "schema/rig.schema.json": writeSchema(table),
  "js/src/runtime/generated.ts": writeTypes(table),
});

/** Those and the reference, which needs the built package. `executable` is the built `tassel`. */
export const generatedFiles = (table, executable) => ({
  ...generatedSources(table),
  ...Object.fromEntries(reference(table, executable).map(([name, text]) => [`docs/reference/${name}`, text])),
});
