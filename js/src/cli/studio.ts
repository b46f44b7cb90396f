import { spawn } from "node:child_process";
import { TasselError } from "../error.js";
import { serveStudio } from "../server/server.js";
import type { StudioRequest } from "./wasi.js";

function openBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };
  spawn(openers[process.platform] ?? "xdg-open", [url], { stdio: "ignore", detached: true })
    .on("error", () => {
      console.error("No browser could be started. Open the address above in one.");
    })
    .unref();
}

/** Gives the exit status. The server keeps the process alive until it is interrupted. */
export async function startStudio({ given, port, open }: StudioRequest): Promise<number> {
  try {
    const { url } = await serveStudio({ given, port });
    console.log(url);
    console.error("The studio is at the address above. Press Ctrl+C to stop.");
    if (open) openBrowser(url);
    return 0;
  } catch (error) {
    if (!(error instanceof TasselError)) throw error;
    // A file's name must not reach the terminal as an escape sequence.
    const visible = error.message.replace(
      /\p{Cc}/gu,
      (letter) => `\\x${letter.charCodeAt(0).toString(16).padStart(2, "0")}`,
    );
    console.error(`error: ${visible}`);
    return 2;
  }
}
