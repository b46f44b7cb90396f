// What `check` finds, kept current.
import type { Finding } from "tassel";
import { TARGETS } from "../project/project.js";
import type { Studio } from "../studio.js";
import { h, icon, plural } from "./dom.js";

export function createFindings(host: HTMLElement, studio: Studio): void {
  const count = h("span", { className: "muted", ariaLive: "polite" });
  const list = h("div", "scroll");
  host.append(
    h("section", { id: "findings", ariaLabel: "Findings" }, h("header", {}, h("h2", {}, "Check"), count), list),
  );
  let shown = "";

  function item({ severity, rule, message, fix, boneIndices }: Finding): HTMLElement {
    const bones = boneIndices.filter((bone) => bone >= 0);
    let clicks = 0;
    const onclick = () => {
      studio.select({ kind: "bone", index: bones[clicks++ % bones.length] });
      studio.emit("focus");
    };
    const parts = [
      h("b", {}, h("i", { className: `dot ${severity}`, title: severity }), rule),
      h("span", {}, message),
      !!fix && h("small", {}, fix),
    ];
    return bones.length
      ? h("button", { className: "finding", title: "Show the bone", onclick }, ...parts)
      : h("div", "finding", ...parts);
  }

  studio.on(["findings"], () => {
    const { findings, project } = studio;
    const contents = JSON.stringify([findings, project.target]);
    if (contents === shown) return;
    shown = contents;
    const tally = (["error", "warning"] as const).map(
      (kind) => [findings.filter(({ severity }) => severity === kind).length, kind] as const,
    );
    count.textContent = tally.flatMap(([number, kind]) => (number ? [plural(number, kind)] : [])).join(", ");
    const clean = h("p", "clean", icon("check"), `No problems (${TARGETS[project.target].label})`);
    list.replaceChildren(...(findings.length ? findings.map(item) : [clean]));
  });
}
