// The Khronos glTF validator.
import fs from "node:fs";
import path from "node:path";
import validator from "gltf-validator";

/** Gives each error as "CODE /pointer". */
export async function validationErrors(file) {
  const externalResourceFunction = async (uri) =>
    new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
  const options = { maxIssues: 0, externalResourceFunction };
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), options);
  return report.issues.messages.filter(({ severity }) => severity === 0).map(({ code, pointer }) => `${code} ${pointer}`);
}

/** The errors of `file` that the file it was made from does not have. */
export async function newValidationErrors(file, original) {
  const known = new Set(await validationErrors(original));
  return (await validationErrors(file)).filter((error) => !known.has(error));
}
