// Rewrites function bodies so that gzip and Brotli make them a fifth smaller: each kind of operand goes to a stream of
// its own, among its like. js/src/play/unpack.ts puts them back, and describes the format.
import { block, list, number } from "./binary.mjs";

const STREAM = { none: 0, written: 1, read: 2, constant: 3, offset: 4, callee: 5, other: 6 };
const END_OF_BODY = { head: Buffer.alloc(0), stream: STREAM.none };
const [BRANCH_TABLE, BULK, SIMD] = [0x0e, 0xfc, 0xfd];

/** What follows each range of opcodes: `fixed` bytes that go with it, a number for `stream`, and bytes `after` that. */
const PLAIN_SHAPES = [
  [0x02, 0x04, { fixed: 1 }], // block, loop, if
  [0x0c, 0x0d, { fixed: 1 }], // br, br_if
  [BRANCH_TABLE, BRANCH_TABLE, { stream: STREAM.other }],
  [0x10, 0x10, { stream: STREAM.callee }],
  [0x11, 0x11, { stream: STREAM.other, after: 1 }], // call_indirect
  [0x20, 0x20, { stream: STREAM.read }],
  [0x21, 0x22, { stream: STREAM.written }],
  [0x23, 0x24, { fixed: 1 }], // globals
  [0x28, 0x3e, { fixed: 1, stream: STREAM.offset }], // loads and stores
  [0x3f, 0x40, { fixed: 1 }], // memory.size, memory.grow
  [0x41, 0x42, { stream: STREAM.constant }],
  [0x43, 0x43, { fixed: 4 }], // f32.const
  [0x44, 0x44, { fixed: 8 }], // f64.const
];
/** By the number after a prefix. */
const PREFIXED_SHAPES = {
  [BULK]: [
    [10, 10, { fixed: 2 }], // memory.copy
    [11, 11, { fixed: 1 }], // memory.fill
  ],
  [SIMD]: [
    [0, 11, { fixed: 1, stream: STREAM.offset }], // loads and stores
    [12, 13, { fixed: 16 }], // const, shuffle
    [21, 34, { fixed: 1 }], // lanes
    [84, 91, { fixed: 1, stream: STREAM.offset, after: 1 }], // loads and stores of a lane
    [92, 93, { fixed: 1, stream: STREAM.offset }],
  ],
};

const shapeOf = (shapes, code) => shapes.find(([first, last]) => code >= first && code <= last)?.[2] ?? {};

/** Cuts a body into pieces of `{ head, stream, operand }`. Any cut unpacks rightly, so an unknown opcode only costs size. */
function piecesOf(body) {
  const pieces = [];
  let [start, at] = [0, 0];
  const skipNumber = () => {
    while (body[at++] & 128);
  };
  const cut = (stream = STREAM.none) => {
    const head = body.subarray(start, at);
    if (at >= body.length) stream = STREAM.none;
    if (stream) skipNumber();
    pieces.push({ head, stream, operand: body.subarray(start + head.length, (start = at)) });
  };
  // The local variables come first: a count, and then a number and a type for each.
  cut(STREAM.other);
  for (let locals = body[0]; locals > 0 && at < body.length; locals--, at++) cut(STREAM.other);
  while (start < body.length) {
    const [opcode, second] = [body[at++], body[at]];
    const prefixed = PREFIXED_SHAPES[opcode];
    if (prefixed) skipNumber();
    const { fixed = 0, stream, after = 0 } = prefixed ? shapeOf(prefixed, second) : shapeOf(PLAIN_SHAPES, opcode);
    at += fixed;
    cut(stream);
    if (opcode === BRANCH_TABLE) for (let i = 0; i <= second && at < body.length; i++) cut(STREAM.other);
    at += after;
  }
  return pieces;
}

/** A body that is missing is empty. */
export function packBodies(bodies) {
  const kinds = new Map();
  const streams = Object.keys(STREAM).map(() => []);
  const sequence = bodies.flatMap((body) => {
    const recent = Array.from({ length: 256 }, (_, byte) => byte);
    return [...(body.length ? piecesOf(body) : []), END_OF_BODY].map(({ head, stream, operand = [] }) => {
      for (const byte of operand) {
        const age = stream <= STREAM.read ? recent.indexOf(byte) : -1;
        streams[stream].push(age < 0 ? byte : age);
        if (age > 0) recent.unshift(...recent.splice(age, 1));
      }
      const entry = Buffer.concat([number(stream), block(head)]);
      const key = entry.toString("latin1");
      if (!kinds.has(key)) kinds.set(key, { entry, count: 0 });
      kinds.get(key).count++;
      return kinds.get(key);
    });
  });
  const byUse = [...kinds.values()].sort((a, b) => b.count - a.count);
  const numbers = new Map(byUse.map((kind, i) => [kind, number(i)]));
  streams[STREAM.none] = Buffer.concat(sequence.map((kind) => numbers.get(kind)));
  const size = bodies.reduce((sum, { length }) => sum + length, 0);
  const blocks = streams.map((bytes) => block(Buffer.from(bytes))).reverse();
  return Buffer.concat([number(size), list(byUse.map(({ entry }) => entry)), list(blocks)]);
}
