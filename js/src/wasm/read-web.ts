export function readWasm(place: string | URL): Promise<Response | BufferSource> {
  return fetch(place);
}
