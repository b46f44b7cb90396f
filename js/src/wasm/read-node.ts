import { readFile } from "node:fs/promises";

export function readWasm(place: string | URL): Promise<Response | BufferSource> {
  if (/^https?:/.test(String(place))) return fetch(place);
  return readFile(String(place).startsWith("file:") ? new URL(place) : place);
}
