// Undoes js/build/pack.mjs, which stores function bodies in a form that compresses better.
//
// A body is a row of pieces: some fixed bytes, such as an opcode, and perhaps a number from one of several streams.
// The form is the bodies' total size, a table of pieces, and the streams, last first. Stream 0 lists the pieces, and
// an empty piece ends a body. Streams 1 and 2 name each local variable by how many others were used since it was.

const LAST_STREAM_OF_LOCALS = 2;

/** Reads WebAssembly's numbers, blocks and lists. */
export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  number(): number {
    let value = 0;
    for (let shift = 0, byte = 128; byte & 128; shift += 7) value |= ((byte = this.bytes[this.at++]) & 127) << shift;
    return value;
  }

  block(): Uint8Array {
    const size = this.number();
    return this.bytes.subarray(this.at, (this.at += size));
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.number() }, read);
  }
}

/** Every function's body; empty for those that the part does not have. */
export function unpackBodies(file: Reader): Uint8Array[] {
  const code = new Uint8Array(file.number());
  const pieces = file.list(() => ({ stream: file.number(), head: file.block() }));
  const streams = file.list(() => new Reader(file.block())).reverse();
  const unused = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  const recent = unused.slice();
  const bodies = [];
  for (let start = 0, end = 0; streams[0].at < streams[0].bytes.length;) {
    const { stream, head } = pieces[streams[0].number()];
    for (let i = 0; i < head.length; i++) code[end++] = head[i];
    for (let more = stream, from = streams[stream]; more; more = code[end++] & 128) {
      const byte = (code[end] = from.bytes[from.at++]);
      if (stream > LAST_STREAM_OF_LOCALS) continue;
      code[end] = recent[byte];
      for (let age = byte; age; age--) recent[age] = recent[age - 1];
      recent[0] = code[end];
    }
    if (stream || head.length) continue;
    bodies.push(code.subarray(start, (start = end)));
    recent.set(unused);
  }
  return bodies;
}
