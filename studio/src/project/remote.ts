// Files from where the page came from: the samples, and those that `tassel studio` was given.
import type { Motion, Vec3 } from "tassel";
import type { Source } from "./project.js";
import { nothingSorted, type Role, type Sorted } from "./sorting.js";

export interface Sample {
  name: string;
  summary: string;
  files: string[];
  clip?: string;
  motion?: Motion;
  wind?: Vec3;
}

interface Given {
  role: Role;
  name: string;
  fragment?: string;
  files: { path: string; url: string }[];
}

async function get(url: string, name = url): Promise<Response> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error(`${name}: cannot be fetched. Is it still there, and the studio's server running?`);
  return response;
}

async function getFiles(files: Given["files"]): Promise<Source["files"]> {
  const read = async ({ path, url }: Given["files"][0]) =>
    [path, new Uint8Array(await (await get(url, path)).arrayBuffer())] as const;
  return new Map(await Promise.all(files.map(read)));
}

export const listSamples = async () => (await (await get("samples/index.json")).json()) as Sample[];

export const fetchSample = ({ name, files }: Sample) =>
  getFiles(files.map((path) => ({ path, url: `samples/${name}/${path}` })));

/** All the served files, or only the one with this name. */
export async function fetchGiven(only?: string): Promise<Sorted> {
  const { given } = (await (await get("session.json")).json()) as { given: Given[] };
  const sorted = nothingSorted();
  for (const { role, name, fragment, files } of given) {
    if (only === undefined || name === only) sorted[role].push({ name, fragment, files: await getFiles(files) });
  }
  return sorted;
}

export function watchGiven(onChange: (name: string) => void): void {
  new EventSource("events").addEventListener("change", ({ data }: MessageEvent<string>) => {
    onChange((JSON.parse(data) as Given).name);
  });
}
