// How each kind of C value is read from and written to memory. abi.ts builds the headers' types from these.
import { TasselError } from "../error.js";
import { heap, wasm } from "./module.js";
import { getString, putString, reserve, reserveZeroed } from "./scratch.js";

export interface Codec<T> {
  readonly size: number;
  readonly align: number;
  read(address: number): T;
  /** Checks the value, which may come from untyped code. `place` names it in an error. */
  write(address: number, value: unknown, place: string): void;
  /** Fills in the C defaults for a value about to be written. */
  prepare?(address: number, value: unknown, place: string): void;
}

export function refuse(place: string, expected: string, value: unknown): never {
  const shown =
    typeof value === "string" ? `"${value}"` : Array.isArray(value) ? `[${value.join(", ")}]` : String(value);
  throw new TasselError("invalid", `${place} must be ${expected}, not ${shown}.`);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return isObject(value) && typeof value.length === "number";
}

type Accessor = "Uint8" | "Uint16" | "Int32" | "Uint32" | "Float32" | "Float64";

function numeric(accessor: Accessor, size: number): Codec<number> {
  const whole = !accessor.startsWith("Float");
  const get = `get${accessor}` as const;
  const set = `set${accessor}` as const;
  return {
    size,
    align: size,
    read: (address) => heap().data[get](address, true),
    write(address, value, place) {
      if (typeof value !== "number") refuse(place, "a number", value);
      // A mask made with | or ~ is negative once bit 31 is set.
      const fits = (value | 0) === value || (accessor === "Uint32" && value >>> 0 === value);
      if (whole && !fits) refuse(place, "a whole number that fits 32 bits", value);
      heap().data[set](address, value, true);
    },
  };
}

export const u8 = numeric("Uint8", 1);
export const u16 = numeric("Uint16", 2);
export const i32 = numeric("Int32", 4);
export const u32 = numeric("Uint32", 4);
export const f32 = numeric("Float32", 4);
export const f64 = numeric("Float64", 8);

export const i64: Codec<number> = {
  size: 8,
  align: 8,
  read: (address) => u32.read(address) + i32.read(address + 4) * 2 ** 32,
  write(address, value, place) {
    if (typeof value !== "number" || !Number.isSafeInteger(value)) refuse(place, "a whole number", value);
    heap().data.setBigInt64(address, BigInt(value), true);
  },
};

export const bool: Codec<boolean> = {
  size: 1,
  align: 1,
  read: (address) => u8.read(address) !== 0,
  write(address, value, place) {
    if (typeof value !== "boolean") refuse(place, "true or false", value);
    u8.write(address, Number(value), place);
  },
};

export const string: Codec<string> = {
  size: 4,
  align: 4,
  read: (address) => getString(u32.read(address)),
  write(address, value, place) {
    if (typeof value !== "string") refuse(place, "a string", value);
    u32.write(address, putString(value), place);
  },
};

export function chars(size: number): Codec<string> {
  return { size, align: 1, read: getString, write: (_, value, place) => refuse(place, "left out", value) };
}

export function enumeration<Name extends string>(values: Record<Name, number>) {
  const names = Object.keys(values) as Name[];
  const nameOf = (value: number) => names.find((name) => values[name] === value) as Name;
  const valueOf = (name: unknown, place: string) =>
    names.includes(name as Name) ? values[name as Name] : refuse(place, `one of ${names.join(", ")}`, name);
  const codec: Codec<Name> = {
    size: 4,
    align: 4,
    read: (address) => nameOf(i32.read(address)),
    write(address, name, place) {
      i32.write(address, valueOf(name, place), place);
    },
  };
  return { ...codec, names, nameOf, valueOf };
}

export function readArray<T>(element: Codec<T>, address: number, count: number): T[] {
  return Array.from({ length: count }, (_, i) => element.read(address + i * element.size));
}

export function fixed<T>(element: Codec<T>, count: number): Codec<T[]> {
  return {
    size: element.size * count,
    align: element.align,
    read: (address) => readArray(element, address, count),
    write(address, value, place) {
      if (!isList(value) || value.length !== count) refuse(place, `${String(count)} numbers`, value);
      for (let i = 0; i < count; i++) element.write(address + i * element.size, value[i], place);
    },
  };
}

/** Written from an array, or from an object with x, y, z and w such as three.js has. */
function tuple(element: Codec<number>, count: number): Codec<number[]> {
  const array = fixed(element, count);
  const keys = ["x", "y", "z", "w"].slice(0, count);
  return {
    ...array,
    write(address, value, place) {
      array.write(address, isObject(value) && !isList(value) ? keys.map((key) => value[key]) : value, place);
    },
  };
}

export const tuple2 = (element: Codec<number>) => tuple(element, 2) as Codec<[number, number]>;
export const tuple3 = (element: Codec<number>) => tuple(element, 3) as Codec<[number, number, number]>;
export const tuple4 = (element: Codec<number>) => tuple(element, 4) as Codec<[number, number, number, number]>;

function fill(codec: Codec<unknown>, address: number, value: unknown, place: string): void {
  codec.prepare?.(address, value, place);
  codec.write(address, value, place);
}

/** Writes a value over its C defaults, in scratch memory. */
export function put(codec: Codec<unknown>, value: unknown, place: string): number {
  const address = reserveZeroed(codec.size);
  fill(codec, address, value, place);
  return address;
}

export function putArray(element: Codec<unknown>, values: unknown, place: string): number {
  if (!isList(values)) refuse(place, "an array", values);
  const address = reserveZeroed(element.size * values.length);
  for (let i = 0; i < values.length; i++)
    fill(element, address + i * element.size, values[i], `${place}[${String(i)}]`);
  return address;
}

/** Reads what C writes to the address it is given. */
export function get<T>(codec: Codec<T>, produce: (address: number) => unknown): T {
  const address = reserveZeroed(codec.size);
  produce(address);
  return codec.read(address);
}

/** A pointer with no count beside it: written from an array, read as an address. */
export function pointer(element: Codec<unknown>): Codec<number> {
  return {
    ...u32,
    write(address, values, place) {
      u32.write(address, putArray(element, values, place), place);
    },
  };
}

/** A pointer and the count after it. */
export function list<T>(element: Codec<T>): Codec<T[]> {
  return {
    size: 8,
    align: 4,
    read: (address) => readArray(element, u32.read(address), i32.read(address + 4)),
    write(address, values, place) {
      const items = putArray(element, values, place);
      const { length } = values as ArrayLike<unknown>;
      u32.write(address, length ? items : 0, place);
      i32.write(address + 4, length, place);
    },
  };
}

type Fields = Record<string, Codec<unknown>>;
type Values<F extends Fields> = { [Key in keyof F]: ReturnType<F[Key]["read"]> };

/**
 * Writing leaves alone the fields that the value lacks. `defaults` names the C function that fills the struct,
 * and `argument` the field whose value that function takes.
 */
export function struct<F extends Fields>(fields: F, defaults?: string, argument?: string) {
  const layout = new Map<string, { codec: Codec<unknown>; offset: number }>();
  let size = 0;
  let align = 1;
  for (const [name, codec] of Object.entries(fields)) {
    const offset = Math.ceil(size / codec.align) * codec.align;
    layout.set(name, { codec, offset });
    size = offset + codec.size;
    align = Math.max(align, codec.align);
  }
  const codec: Codec<Values<F>> = {
    size: Math.ceil(size / align) * align,
    align,
    read(address) {
      const values: Record<string, unknown> = {};
      for (const [name, field] of layout) values[name] = field.codec.read(address + field.offset);
      return values as Values<F>;
    },
    write(address, value, place) {
      if (!isObject(value) || isList(value)) refuse(place, "an object", value);
      for (const [name, item] of Object.entries(value)) {
        if (item === undefined) continue;
        const field = layout.get(name);
        if (!field) {
          const names = [...layout.keys()].filter((key) => key !== "size" && key !== "allocator").join(", ");
          throw new TasselError("invalid", `${place} has no field "${name}". It has ${names}.`);
        }
        field.codec.write(address + field.offset, item, `${place}.${name}`);
      }
    },
    prepare(address, value, place) {
      if (!defaults) return;
      const choice = reserve(4);
      if (argument)
        fields[argument]?.write(choice, isObject(value) ? value[argument] : undefined, `${place}.${argument}`);
      (wasm[defaults as keyof typeof wasm] as (result: number, choice: number) => void)(address, i32.read(choice));
    },
  };
  const offsets = Object.fromEntries(Array.from(layout, ([name, { offset }]) => [name, offset]));
  return { ...codec, offsets: offsets as Record<keyof F, number> };
}
