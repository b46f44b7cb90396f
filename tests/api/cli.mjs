// What scripts rely on in the command line: its commands and options, and the shape of what it prints.
import { scratch, succeed, tassel, write } from "../node/support/cli.mjs";

// The completions for fish come from the tables that the parser uses, one option a line.
function describeOptions() {
  const script = succeed(["completions", "fish"]).stdout;
  const commands = Array.from(script.matchAll(/__fish_use_subcommand -f -a (\S+)/g), ([, name]) => `tassel ${name}`);
  const options = script.matchAll(/_from (\S+)' -l (\S+)(?: -s (\S))?( -r| -x -a '([^']*)')? -d/g);
  return commands.concat(
    ...Array.from(options, ([, command, name, letter, takesValue, choices]) => {
      const values = choices ? choices.split(" ").map((choice) => ` ${choice}`) : [takesValue ? " VALUE" : ""];
      const spellings = letter ? [`--${name}`, `-${letter}`] : [`--${name}`];
      return spellings.flatMap((flag) => values.map((value) => `tassel ${command} ${flag}${value}`));
    }),
  );
}

function keysOf(value, place) {
  // Which parameters appear depends on the sample, which may change.
  if (place.endsWith(".parameters")) return [];
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${place}[]`));
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, item]) => [`${place}.${key}`, ...keysOf(item, `${place}.${key}`)]);
}

export function describeCli(version1) {
  const scene = [`${version1}/tail.gltf`, "--physics", `${version1}/tail.tassel.json`];
  const at = scratch();
  const print = (...args) => succeed(args, { cwd: at() }).stdout;
  const columns = print("simulate", ...scene).split("\n")[0].split(",");
  // Out of its range, so that there is a finding to record.
  const stiff = { version: 1, groups: [{ model: "spring", root: "Tail", stiffness: 5 }] };
  const faulty = [scene[0], "--physics", write(at("stiff.tassel.json"), stiff)];
  print("sample", "-o", ".");
  return [
    ...describeOptions(),
    ...columns.map((name, i) => `csv simulate ${i} ${name}`),
    ...keysOf(JSON.parse(print("inspect", "sample.glb", "--physics", "sample.tassel.json", "--json")), "json inspect "),
    ...keysOf(JSON.parse(print("inspect", ...scene, "--motion", "stop", "--json")), "json inspect "),
    ...keysOf(JSON.parse(tassel(["check", ...faulty, "--json"]).stdout), "json check "),
  ];
}
