// Turns a RigDef into calls on C's builder. The property table says which fields there are, and of what type.
import { TasselError } from "../error.js";
import * as abi from "../wasm/abi.js";
import { bool, type Codec, enumeration, f64, i32, isList, isObject, put, putArray, refuse } from "../wasm/codec.js";
import { string, tuple3, tuple4, u32 } from "../wasm/codec.js";
import { wasm } from "../wasm/module.js";
import { putString, scoped } from "../wasm/scratch.js";
import type { BoneDef, BoneRef, Layers, RigDef } from "./definitions.js";
import type { Solver } from "./generated.js";
import { NO_ROTATION, ONE, ZERO } from "./geometry.js";
import { DEFAULT_LAYERS, maskOf } from "./layers.js";
import { type Curve, nativeCurve, SOLVERS } from "./params.js";
import { findParameter, kindNumber, type Part, type PropertyInfo, readProperties } from "./properties.js";

type Fields = Record<string, unknown>;

/** Values by property name, each with its place in the def for errors. */
type Given = Map<string, { value: unknown; place: string }>;

interface Target {
  part: number;
  index: number;
}

const RENAMED: Partial<Record<string, string>> = { ignoreList: "ignored", plane: "planar" };
/** @internal */
export const fieldOf = (name: string) => RENAMED[name] ?? name.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
/** @internal */
export const inParams = (row: PropertyInfo) => row.parameter || row.perJoint;

const tables = new Map<string, PropertyInfo[]>();

function rowsOf(part: Part, kind: number): PropertyInfo[] {
  const key = `${part} ${String(kind)}`;
  const rows = tables.get(key) ?? readProperties(part, kind).filter((row) => !row.fileOnly);
  tables.set(key, rows);
  return rows;
}

/** Release 1.0 had one struct for all kinds of a part, and passed over the fields that belong to another kind. */
function leftoverFields(part: Part, kindCount: number): string[] {
  return Array.from({ length: kindCount }, (_, kind) => rowsOf(part, kind))
    .flat()
    .filter((row) => row.since === 1 && !inParams(row) && row.name !== "bones")
    .map((row) => fieldOf(row.name));
}

function fieldsOf(value: unknown, place: string): Fields {
  return isObject(value) && !isList(value) ? value : refuse(place, "an object", value);
}

function itemsOf(value: unknown, place: string): unknown[] {
  return isList(value) ? Array.from(value) : refuse(place, "an array", value);
}

/** Refuses a field that is not in `rows`, `own` or `tolerated`. A dot in a row's name leads into an object. */
function collect(object: unknown, rows: PropertyInfo[], place: string, own: string[] = [], tolerated: string[] = []) {
  const given: Given = new Map();
  const visit = (fields: unknown, prefix: string, where: string) => {
    const below = rows.filter((row) => row.name.startsWith(prefix));
    const keys = below.map((row) => fieldOf(row.name.slice(prefix.length).split(".")[0]));
    for (const [key, value] of Object.entries(fieldsOf(fields, where))) {
      if (value === undefined) continue;
      if (keys.includes(key)) {
        const { name } = below[keys.indexOf(key)];
        if (name.includes(".", prefix.length)) visit(value, `${prefix}${key}.`, `${where}.${key}`);
        else given.set(name, { value, place: `${where}.${key}` });
      } else if (prefix || !(own.includes(key) || tolerated.includes(key))) {
        const names = [...new Set([...(prefix ? [] : own), ...keys])].join(", ");
        throw new TasselError("invalid", `${where} has no field "${key}". It has ${names}.`);
      }
    }
  };
  visit(object, "", place);
  return given;
}

/** The value as C would hold it, or an error if it is of another type. */
function checked<T>(codec: Codec<T>, value: unknown, place: string): T {
  return scoped(() => codec.read(put(codec, value, place)));
}

/** Gives a function from a name to the index of the first bone that has it. */
function boneFinder(bones: readonly BoneDef[]): (ref: BoneRef | undefined) => number | undefined {
  const indices = new Map<string | undefined, number>();
  bones.forEach(({ name }, index) => indices.set(name, indices.get(name) ?? index));
  return (ref) => {
    if (typeof ref !== "string") return ref;
    const index = indices.get(ref);
    if (index === undefined) throw new TasselError("not-found", `There is no bone named "${ref}".`);
    return index;
  };
}

/** @internal In the C struct's shape. */
export function nativeBones(bones: readonly BoneDef[], bone = boneFinder(bones)): object[] {
  return bones.map((def) => ({
    ...def,
    parent: bone(def.parent) ?? abi.NO_BONE,
    rest: { translation: ZERO, rotation: NO_ROTATION, scale: ONE, ...def.rest },
  }));
}

/** C's builder remembers its first failure, so only the call that makes the rig is checked. */
class Builder {
  readonly #handle: number;
  readonly #bone: ReturnType<typeof boneFinder>;
  readonly #layers = new Map<string, number>();

  constructor(handle: number, bones: readonly BoneDef[]) {
    this.#handle = handle;
    this.#bone = boneFinder(bones);
    nativeBones(bones, this.#bone).forEach((bone, i) => {
      scoped(() => {
        const address = put(abi.bone, bone, `rig.bones[${String(i)}]`);
        const at = (field: "name" | "parent" | "rest") => address + abi.bone.offsets[field];
        wasm.tassel_builder_add_bone(handle, u32.read(at("name")), i32.read(at("parent")), at("rest"));
      });
    });
  }

  setRig(rest: Fields, settings: unknown): void {
    const target = { part: abi.part.valueOf("rig", "part"), index: 0 };
    const rows = rowsOf("rig", 0);
    const [top, others] = [true, false].map((wanted) => rows.filter((row) => (row.name === "front") === wanted));
    this.#setAll(target, top, collect(rest, top, "rig", ["bones", "groups", "colliders", "settings"]));
    this.#setAll(target, others, collect(settings, others, "rig.settings"));
  }

  addCollider(def: Fields, place: string): void {
    const { target, rows } = this.#add("collider", def.shape, place);
    const fields = { ...def, layers: def.layers ?? DEFAULT_LAYERS };
    const leftovers = leftoverFields("collider", abi.shape.names.length);
    this.#setAll(target, rows, collect(fields, rows, place, ["shape"], leftovers));
  }

  addGroup(def: Fields, place: string): void {
    const { target, rows } = this.#add("group", def.solver, place);
    const loose = Object.keys(def).find(
      (key) => SOLVERS.includes(key as Solver) || scoped(() => findParameter(def.solver as Solver, putString(key))),
    );
    if (loose) throw new TasselError("invalid", `A group has no field "${loose}". Its parameters go in \`params\`.`);

    const [params, options] = [rows.filter(inParams), rows.filter((row) => !inParams(row))];
    const perJoint = rows.filter((row) => row.perJoint);
    const takesPins = readProperties("group", kindNumber("group", def.solver)).some((row) => row.type === "pins");
    const own = ["solver", "params", ...(takesPins ? ["pins"] : []), ...(perJoint.length ? ["jointParams"] : [])];
    const fields = { ...def, collisionLayers: def.collisionLayers ?? undefined };
    this.#setAll(target, options, collect(fields, options, place, own, leftoverFields("group", SOLVERS.length)));
    this.#setAll(target, params, collect(def.params ?? {}, params, `${place}.params`));
    if (def.jointParams) this.#setJoints(target, perJoint, def, `${place}.jointParams`);
    itemsOf(def.pins ?? [], `${place}.pins`).forEach((pin, i) => {
      this.#addPin(target.index, pin, `${place}.pins[${String(i)}]`);
    });
  }

  #addPin(group: number, def: unknown, place: string): void {
    const { target, rows } = this.#add("pin", undefined, place);
    this.#setAll(target, rows, collect({ ...fieldsOf(def, place), group }, rows, place));
  }

  #add(part: Part, name: unknown, place: string): { target: Target; rows: PropertyInfo[] } {
    const [id, kind] = [abi.part.valueOf(part, "part"), kindNumber(part, name, place)];
    return { target: { part: id, index: wasm.tassel_builder_add(this.#handle, id, kind) }, rows: rowsOf(part, kind) };
  }

  #setJoints(target: Target, rows: PropertyInfo[], { params, jointParams, bones }: Fields, place: string): void {
    const list = itemsOf(jointParams, place);
    if (!isList(bones) || list.length !== bones.length)
      throw new TasselError("invalid", "A group's jointParams must have one entry for each of its bones.");
    const keys = rows.map((row) => fieldOf(row.name.split(".")[0]));
    const inherited = Object.fromEntries(Object.entries(params ?? {}).filter(([key]) => keys.includes(key)));
    const joints = list.map((joint, i) => collect({ ...inherited, ...(joint as Fields) }, rows, `${place}[${String(i)}]`));
    for (const row of joints.length ? rows : []) {
      const values = joints.flatMap((joint) => {
        const given = joint.get(row.name);
        if (given) return this.#numbers(row, given.value, given.place);
        return row.type === "rotation" ? NO_ROTATION : row.default;
      });
      this.#setNumbers(target, row, values);
    }
  }

  #setAll(target: Target, rows: PropertyInfo[], given: Given): void {
    for (const row of rows) {
      const entry = given.get(row.name);
      if (!entry) continue;
      const { value, place } = entry;
      scoped(() => {
        const where = [this.#handle, target.part, target.index, putString(row.name)] as const;
        if (row.type === "text") wasm.tassel_builder_set_text(...where, u32.read(put(string, value, place)));
        else if (row.type === "curve")
          wasm.tassel_builder_set_curve(...where, put(abi.curve, nativeCurve(value as Curve), place));
        else this.#setNumbers(target, row, this.#numbers(row, value, place));
      });
    }
  }

  #setNumbers({ part, index }: Target, { name }: PropertyInfo, values: readonly number[]): void {
    scoped(() =>
      wasm.tassel_builder_set(this.#handle, part, index, putString(name), putArray(f64, values, name), values.length),
    );
  }

  #numbers({ type, choices }: PropertyInfo, value: unknown, place: string): number[] {
    const index = (item: unknown, where: string) =>
      checked(i32, type === "bone" || type === "bones" ? this.#bone(item as BoneRef) : item, where);
    switch (type) {
      case "vec3":
        return checked(tuple3(f64), value, place);
      case "rotation":
        return checked(tuple4(f64), value, place);
      case "flag":
        return [Number(checked(bool, value, place))];
      case "choice":
        return [enumeration(Object.fromEntries(choices.map((word, i) => [word, i]))).valueOf(value, place)];
      case "layers": {
        const mask = maskOf(value as Layers, (name) => this.layerBit(name));
        return [checked(u32, mask, place)];
      }
      case "int":
      case "bone":
        return [index(value, place)];
      case "bones":
      case "colliders":
        return itemsOf(value, place).map((item, i) => index(item, `${place}[${String(i)}]`));
      default:
        return [checked(f64, value, place)];
    }
  }

  layerBit(name: string): number {
    const index = this.#layers.get(name) ?? scoped(() => wasm.tassel_builder_add_layer(this.#handle, putString(name)));
    this.#layers.set(name, index);
    return 1 << index;
  }
}

/** @internal Gives the C rig, or 0 with `error` filled in. `layers` take the first bits. */
export function buildRig(def: Partial<RigDef>, error: number, layers: readonly string[] = []): number {
  const { bones = [], groups = [], colliders = [], settings = {}, ...rest } = def;
  const handle = wasm.tassel_builder_create(0);
  try {
    const builder = new Builder(handle, bones);
    for (const name of layers) builder.layerBit(name);
    builder.setRig(rest, settings);
    colliders.forEach((collider, i) => {
      const place = `rig.colliders[${String(i)}]`;
      builder.addCollider(fieldsOf(collider, place), place);
    });
    groups.forEach((group, i) => {
      const place = `rig.groups[${String(i)}]`;
      builder.addGroup(fieldsOf(group, place), place);
    });
    return wasm.tassel_builder_create_rig(handle, error);
  } finally {
    wasm.tassel_builder_destroy(handle);
  }
}
