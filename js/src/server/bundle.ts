// A file that the studio was given, with the neighbours that it refers to. Nothing else on disk is ever served.
import fs from "node:fs";
import path from "node:path";
import { type FileProvider, Model, TasselError } from "../index.js";

export type Role = "model" | "physics" | "body" | "clip";

export interface Given {
  role: Role;
  /** As typed, perhaps with "#fragment". */
  name: string;
}

export interface Bundle extends Given {
  fragment: string | undefined;
  /** The file itself, then the neighbours that exist. */
  paths: string[];
  /** Those, and every missing file and folder that would change it by appearing. */
  watched: string[];
}

const MAX_FILE_BYTES = 2 ** 30;

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file);
  } catch {
    return undefined;
  }
}

/** False for a neighbour that is a link to somewhere outside the folder that its path names. */
export function staysInside(owner: string, file: string): boolean {
  if (file === owner) return true;
  const folder = path.dirname(owner);
  const climb = /^(\.\.([\\/]|$))*/.exec(path.relative(folder, file))?.[0] ?? "";
  try {
    const inside = path.relative(fs.realpathSync(path.join(folder, climb)), fs.realpathSync(file));
    return inside.split(path.sep)[0] !== ".." && !path.isAbsolute(inside);
  } catch {
    return false;
  }
}

function isServable(file: string): boolean {
  const stats = statOf(file);
  return stats !== undefined && stats.isFile() && stats.size <= MAX_FILE_BYTES;
}

function splitFragment(name: string): [string, string | undefined] {
  const at = name.lastIndexOf("#");
  return at < 0 || fs.existsSync(name) ? [name, undefined] : [name.slice(0, at), name.slice(at + 1)];
}

/** Throws unless the file can be served. */
export function checkGiven({ name }: Given): void {
  const [file] = splitFragment(name);
  const stats = statOf(file);
  if (!stats) throw new TasselError("not-found", `${file}: no such file. Check the path.`);
  if (!stats.isFile())
    throw new TasselError("invalid", `${file}: this is not a file. Give a file, or drop a folder on the page.`);
  if (stats.size > MAX_FILE_BYTES) throw new TasselError("limit", `${file}: a file may be 1 GiB at most.`);
}

/** Loads the file as the page will, and notes what the loader asks for. */
export function scan(given: Given): Bundle {
  const [typed, fragment] = splitFragment(given.name);
  const name = typed.replaceAll(path.sep, "/");
  const paths = new Set([name]);
  const watched = new Set([name]);
  const files: FileProvider = {
    read(file) {
      watched.add(file);
      if (!isServable(file) || !staysInside(name, file)) return undefined;
      paths.add(file);
      return fs.readFileSync(file);
    },
    list(folder) {
      watched.add(folder);
      if (!statOf(folder)?.isDirectory()) return undefined;
      return fs
        .readdirSync(folder, { withFileTypes: true })
        .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
    },
  };
  try {
    const bytes = fs.readFileSync(name);
    const model = Model.load(bytes, { name, fragment, files });
    const { stages } = model;
    model.dispose();
    for (const stage of stages) Model.load(bytes, { name, fragment, files, stage }).dispose();
  } catch {
    // A physics file is no model, and a broken model is for the page to report.
  }
  return { role: given.role, name, fragment, paths: [...paths], watched: [...watched] };
}

/** Changes whenever one of its files does. Undefined while the file itself is missing or empty, as in mid-export. */
export function fingerprint(bundle: Bundle): string | undefined {
  if (!statOf(bundle.name)?.size) return undefined;
  const describe = (stats?: fs.Stats) => (stats?.isFile() ? [stats.ino, stats.size, stats.mtimeMs] : stats?.mtimeMs);
  return JSON.stringify(bundle.watched.map((file) => describe(statOf(file))));
}
