// Notes that fade, and errors that stay until they are closed.
import type { Notify } from "../studio.js";
import { h, iconButton } from "./dom.js";

const NOTE_MS = 5000;

export function createMessages(host: HTMLElement): Notify {
  return (text, kind = "note") => {
    const close = iconButton("close", "Dismiss", () => message.remove());
    const message = h(
      "div",
      { className: `message ${kind}`, role: kind === "error" ? "alert" : "status" },
      h("p", {}, text),
      close,
    );
    host.querySelector(`.${kind}`)?.remove();
    if (text) host.append(message);
    if (kind === "note") setTimeout(() => message.remove(), NOTE_MS);
  };
}
