// Runs the C command line, built for WASI, on this machine's files.
import fs from "node:fs";
import path from "node:path";
import v8 from "node:v8";
import type { Given, Role } from "../server/bundle.js";

/** What `tassel studio` asked for. */
export interface StudioRequest {
  given: Given[];
  port: number | undefined;
  open: boolean;
}

type Syscall = (...args: number[]) => number;

/** Node warns that WASI is experimental, which is nothing a user can act on. */
async function importWasi(): Promise<typeof import("node:wasi")> {
  // V8's fast calls into WASI can crash some versions of Node when memory has grown.
  v8.setFlagsFromString("--no-turbo-fast-api-calls");
  process.removeAllListeners("warning");
  return import("node:wasi");
}

// WASI has one tree of files. On Windows, C:\models is /C/models in it.
const isWindows = process.platform === "win32";
const toGuest = (text: string) =>
  isWindows
    ? text
        .replaceAll("\\", "/")
        .replace(/(^|=)([a-z]):\//i, (_, start: string, drive: string) => `${start}/${drive.toUpperCase()}/`)
    : text;
const toHost = (file: string) => (isWindows ? file.replace(/^\/([A-Z])\//, "$1:/") : file);

function preopens(args: readonly string[]): Record<string, string> {
  if (!isWindows) return { "/": "/" };
  const drives = [process.cwd(), ...args].flatMap((text) => /(?:^|=)([a-z]:)[\\/]/i.exec(text)?.[1] ?? []);
  const roots = drives.map((drive) => drive + path.sep).filter((root) => fs.existsSync(root));
  return Object.fromEntries(roots.map((root) => [toGuest(root).slice(0, -1), root]));
}

export async function runCommand(args: readonly string[]): Promise<{ status: number; studio?: StudioRequest }> {
  const { WASI } = await importWasi();
  const wasi = new WASI({
    version: "preview1",
    args: ["tassel", ...args.map(toGuest)],
    env: { ...process.env, PWD: toGuest(process.cwd()) },
    preopens: preopens(args),
    returnOnExit: true,
  });
  const memory = () => Buffer.from((instance.exports.memory as WebAssembly.Memory).buffer);
  const text = (address: number, size = memory().indexOf(0, address) - address) =>
    memory().toString("utf8", address, address + size);

  const system = { ...wasi.wasiImport } as Record<string, Syscall>;
  const rename = system.path_rename;
  // WASI knows no permissions, so a file that replaces another would lose them.
  system.path_rename = (...call) => {
    const [draft, target] = [`/${text(call[1], call[2])}`, `/${text(call[4], call[5])}`];
    if (!isWindows && fs.existsSync(target)) {
      try {
        fs.chmodSync(draft, fs.statSync(target).mode & 0o777);
      } catch {
        // A file system without permissions.
      }
    }
    return rename(...call);
  };

  const given: Given[] = [];
  let studio: StudioRequest | undefined;
  const host = {
    studioFile: (role: number, name: number) => given.push({ role: text(role) as Role, name: toHost(text(name)) }),
    studioStart(port: number, open: number) {
      studio = { given, port: port < 0 ? undefined : port, open: open !== 0 };
    },
  };

  const bytes = fs.readFileSync(new URL("../tassel-cli.wasm", import.meta.url));
  const { instance } = await WebAssembly.instantiate(bytes, { wasi_snapshot_preview1: system, tassel: host });
  const status = wasi.start(instance);
  return { status, studio };
}
