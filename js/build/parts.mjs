// Cuts the parts that `tassel/play` loads out of the whole library. Functions keep their indices and variables their
// addresses, so a running program can add a part, or change to tassel.wasm, and keep its objects.
import { reachedFrom, writeModule, writePacked } from "./binary.mjs";
import { packBodies } from "./pack.mjs";

/** What a game can call with the parts alone; docs/javascript.md lists the same in JavaScript's words. */
const PLAY_EXPORTS = [
  /^(_initialize|malloc|free)$/,
  /^tassel_(status_text|js_connect_world|property_(at|find))$/,
  /^tassel_(builder|collider)_(?!.*2d)/,
  /^tassel_default_(world_def|wind|culling|collider_def)$/,
  /^tassel_rig_(?!create)/,
  /^tassel_world_(create|destroy|update|layer|add_force|set_\w+)$/,
  /^tassel_instance_(create|destroy|teleport|reset|add_force|get_(state|pose)|set_(root|bones|param|weight|mode))$/,
];

/** These run only after a call that is not among those exports. */
const NEVER_RUN = /^tassel_(instance_(ride|read_binding|write_binding|place_worn_colliders)|world_follow_wearers)$/;
/** Entries of a solver's table that only such calls use. */
const NEVER_CALLED = /^tassel_\w+_(adopt|velocity)$/;

/** These run only for a rig that has pins. */
const PINS = /^(put_pin|tassel_(rig_place_pin|verlet_(meet|hold|reach)_pins|instance_(place|resolve)_pins))$/;

/** A property's help: a sentence that a table refers to. */
const isHelp = (user, item) => user.segment && item.segment && /^[ -~]+\.\0$/.test(item.bytes.toString("latin1"));

const isMessage = (item) => /^[ -~]* [ -~]* [ -~]*\0$/.test(item.bytes.toString("latin1"));

/** Gives each part's name and the functions through which the rest enters it. */
function entriesOf({ functions, variables }) {
  const parts = new Map([["pins", functions.filter(({ name }) => PINS.test(name))]]);
  for (const table of variables) {
    const solver = /^tassel_(\w+)_solver$/.exec(table.name)?.[1];
    const kernel = solver && functions.find(({ name }) => name === `${solver}_kernel`);
    const isOwn = (item) => !item.segment && !NEVER_CALLED.test(item.name);
    if (kernel) parts.set(solver, [kernel, ...table.uses.filter(isOwn)]);
  }
  return parts;
}

/** Gives the bytes of each part by name. The first, "core", has all of a module; the others only function bodies. */
export function cutParts(module) {
  const parts = entriesOf(module);
  const entries = new Set([...parts.values()].flat());
  const isLeftOut = (user, item) =>
    user.segment
      ? entries.has(item) || NEVER_CALLED.test(item.name) || isHelp(user, item)
      : PINS.test(item.name) || NEVER_RUN.test(item.name);
  const isPlayed = ({ name }) => PLAY_EXPORTS.some((pattern) => pattern.test(name));
  const exports = module.exports.filter((entry) => !entry.item || isPlayed(entry));
  const core = reachedFrom(
    exports.map(({ item }) => item),
    isLeftOut,
  );
  const all = reachedFrom([...core, ...entries], isLeftOut);
  // A rig that cannot be built goes to the whole library, so nobody reads the builder's messages here.
  const running = exports.filter(({ name }) => !name.startsWith("tassel_builder_")).map(({ item }) => item);
  const shown = reachedFrom(running, isLeftOut);
  const isInCore = (item) => (!item.segment ? core : isMessage(item) ? shown : all).has(item);
  const pack = (has) => packBodies(module.functions.map((item) => (has(item) ? item.bytes : Buffer.alloc(0))));
  const mayCome = (item) => all.has(item);
  const files = new Map([["core", writeModule({ ...module, exports }, isInCore, mayCome, pack(isInCore))]]);
  for (const [name, own] of parts) {
    const reached = reachedFrom(own, isLeftOut);
    const isOwn = (item) => reached.has(item) && !core.has(item);
    files.set(name, writePacked(module, pack(isOwn)));
  }
  return files;
}
