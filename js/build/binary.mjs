// Reads a module that was linked with --emit-relocs, and writes any part of it as a module of its own.

const SECTION = { custom: 0, types: 3, memory: 5, exports: 7, code: 10, data: 11 };
const SYMBOL = { function: 0, data: 1, section: 3 };
const SYMBOL_TABLE = 8;
const [UNDEFINED, EXPLICIT_NAME] = [0x10, 0x40];
// Relocation types, by the numbers of WebAssembly's tool conventions.
const [CALL, TYPE_INDEX, SIGNED, WITH_ADDEND] = [0, 6, [1, 4], [3, 4, 5]];
const PADDED_SIZE = 5;
const PAGE_SIZE = 1 << 16;

class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  number() {
    let value = 0;
    for (let scale = 1, byte = 128; byte & 128; scale *= 128) value += ((byte = this.bytes[this.at++]) & 127) * scale;
    return value;
  }

  block() {
    const size = this.number();
    return this.bytes.subarray(this.at, (this.at += size));
  }

  list(read) {
    return Array.from({ length: this.number() }, read);
  }
}

export function number(value, signed = false) {
  const bytes = [];
  for (; value >= (signed ? 64 : 128); value >>>= 7) bytes.push((value & 127) | 128);
  return Buffer.from([...bytes, value]);
}

export const block = (bytes) => Buffer.concat([number(bytes.length), bytes]);
export const list = (items) => Buffer.concat([number(items.length), ...items]);
const customSection = (name, bytes) =>
  Buffer.concat([number(SECTION.custom), block(Buffer.concat([block(Buffer.from(name)), bytes]))]);

function readSections(bytes) {
  const sections = [];
  for (const file = new Reader(bytes.subarray(8)); !file.done;) {
    const id = file.number();
    const reader = new Reader(file.block());
    sections.push({ id, name: id === SECTION.custom ? String(reader.block()) : id, reader });
  }
  return sections;
}

function readSymbols(linking) {
  linking.number();
  while (linking.number() !== SYMBOL_TABLE) linking.block();
  const table = new Reader(linking.block());
  return table.list(() => {
    const [kind, flags] = [table.number(), table.number()];
    const defined = !(flags & UNDEFINED);
    if (kind === SYMBOL.data) {
      const name = String(table.block());
      return defined ? { name, segment: table.number(), offset: table.number(), size: table.number() } : { name };
    }
    const index = table.number();
    const name = kind !== SYMBOL.section && (defined || flags & EXPLICIT_NAME) ? String(table.block()) : "";
    return kind === SYMBOL.function ? { name, index } : { name };
  });
}

function readRelocations(reader, symbols) {
  reader.number();
  return reader.list(() => {
    const [type, at, index] = [reader.number(), reader.number(), reader.number()];
    if (WITH_ADDEND.includes(type)) reader.number();
    return { at, type, symbol: type === TYPE_INDEX ? undefined : symbols[index] };
  });
}

const targetOf = ({ type, symbol }) => (type === CALL && symbol.item?.twin) || symbol?.item;

/** The linker leaves five bytes for every address and index. */
function withoutPadding(section, { start, end, relocations }) {
  const pieces = [];
  for (const { at, type, symbol } of relocations) {
    const value = type === CALL ? symbol.item?.twin?.index : symbol?.value;
    const written = number(value ?? new Reader(section.subarray(at)).number(), SIGNED.includes(type));
    pieces.push(section.subarray(start, at), written);
    start = at + PADDED_SIZE;
  }
  return Buffer.concat([...pieces, section.subarray(start, end)]);
}

/** Each file has its own copy of a header's functions. Calls go to one, and that makes more of their callers alike. */
function mergeTwins(section, functions) {
  for (let merged = true; merged;) {
    merged = false;
    const firsts = new Map();
    for (const item of functions) {
      item.bytes = withoutPadding(section, item);
      const key = `${item.type} ${item.bytes.toString("latin1")}`;
      const twin = firsts.get(key);
      if (!twin) firsts.set(key, item);
      merged ||= twin !== item.twin;
      item.twin = twin;
    }
  }
}

/** The items, and all that they use, but for those uses that `isLeftOut`. */
export function reachedFrom(items, isLeftOut = () => false) {
  const reached = new Set(items.filter(Boolean));
  for (const user of reached) for (const item of user.uses) if (!isLeftOut(user, item)) reached.add(item);
  return reached;
}

/** An item is a function or a variable: `{ name, bytes, uses }`, where `uses` are the items that it refers to. */
export function readModule(bytes) {
  const sections = readSections(bytes);
  const reader = (name) => sections.find((section) => section.name === name).reader;
  const symbols = readSymbols(reader("linking"));
  const placed = (from) => {
    const bytes = from.block();
    return { bytes, start: from.at - bytes.length, end: from.at };
  };
  const [code, data, exported] = [SECTION.code, SECTION.data, SECTION.exports].map(reader);
  const functions = code.list(() => placed(code));
  const segments = data.list(() => {
    data.at += 2; // active, and i32.const
    const address = data.number();
    data.at++;
    return { address, ...placed(data) };
  });
  const importCount = WebAssembly.Module.imports(new WebAssembly.Module(bytes)).length;
  const memory = reader(SECTION.memory);
  memory.at = 2; // one memory, with a maximum
  const memorySize = memory.number() * PAGE_SIZE;
  for (const symbol of symbols) {
    if (/^__heap_(base|end)$/.test(symbol.name)) symbol.value = memorySize; // see js/native/heap.c
    const segment = segments[symbol.segment];
    const start = segment?.start + symbol.offset;
    symbol.item = segment ? { segment, start, end: start + symbol.size } : functions[symbol.index - importCount];
    if (symbol.item) symbol.item.name = symbol.name;
  }
  const variables = symbols.map(({ item }) => item).filter((item) => item?.segment);
  const connect = (items, name) => {
    const byPlace = new Map(readRelocations(reader(name), symbols).map((relocation) => [relocation.at, relocation]));
    for (const item of items) {
      item.relocations = [];
      for (let at = item.start; at < item.end; at++) if (byPlace.has(at)) item.relocations.push(byPlace.get(at));
    }
  };
  connect(functions, "reloc.CODE");
  connect(variables, "reloc.DATA");
  const types = reader(SECTION.types);
  types.list((_, i) => Object.assign(functions[i], { type: types.number(), index: importCount + i }));
  mergeTwins(code.bytes, functions);
  for (const item of variables) item.bytes = data.bytes.subarray(item.start, item.end);
  for (const item of [...functions, ...variables]) item.uses = item.relocations.map(targetOf).filter(Boolean);
  const exports = exported.list(() => {
    const start = exported.at;
    const [name, kind, index] = [String(exported.block()), exported.number(), exported.number()];
    const item = kind ? undefined : functions[index - importCount];
    return { name, item, bytes: exported.bytes.subarray(start, exported.at) };
  });
  return { header: bytes.subarray(0, 8), sections, functions, variables, segments, exports };
}

/**
 * Every function keeps its index, and every variable its address. A missing function traps; missing data is 0.
 * One that `mayCome` later keeps its type. `packed` bodies take the place of the code.
 */
export function writeModule({ header, sections, functions, variables, segments, exports }, has, mayCome = has, packed) {
  const TRAP = Buffer.from([0, 0x00, 0x0b]);
  const writeSegment = (segment) => {
    const bytes = Buffer.from(segment.bytes);
    const own = variables.filter((item) => item.segment === segment);
    // Strings share their endings, so all that is missing goes before anything is put back.
    for (const { start, end } of own) bytes.fill(0, start - segment.start, end - segment.start);
    for (const item of own.filter(has)) bytes.set(item.bytes, item.start - segment.start);
    return Buffer.concat([Buffer.from([0, 0x41]), number(segment.address, true), Buffer.from([0x0b]), block(bytes)]);
  };
  const typed = new Set(functions.filter(mayCome).flatMap((item) => [item, ...item.uses]));
  const rewritten = {
    [SECTION.types]: list(functions.map((item) => number(typed.has(item) ? item.type : 0))),
    [SECTION.exports]: list(exports.map(({ bytes }) => bytes)),
    [SECTION.code]: list(functions.map((item) => block(has(item) ? item.bytes : TRAP))),
    [SECTION.data]: list(segments.map(writeSegment)),
  };
  const kept = sections.filter(({ id }) => id !== SECTION.custom);
  // The first segment holds the constants. A program's state is all the memory after it.
  const state = Uint32Array.of(segments[0].address + segments[0].bytes.length);
  return Buffer.concat([
    header,
    ...kept.flatMap(({ id, reader }) =>
      packed && id === SECTION.code ? customSection("", packed) : [number(id), block(rewritten[id] ?? reader.bytes)],
    ),
    customSection("state", Buffer.from(state.buffer)),
  ]);
}

/** Carries packed function bodies. It is a module by its header, so that servers compress it as one. */
export const writePacked = ({ header }, packed) => Buffer.concat([header, customSection("", packed)]);
