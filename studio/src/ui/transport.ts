// The bar below the view: what plays, and when.
import { type Motion, MOTIONS } from "tassel";
import { withModel } from "../project/assembly.js";
import type { Viewport } from "../stage/viewport.js";
import { capital, dropdown, h, icon, iconButton } from "./dom.js";

const SPEEDS = [1, 0.5, 0.25, 0.1];

export function createTransport(host: HTMLElement, { studio, afterDraw }: Viewport): void {
  const play = iconButton("pause", "Pause", () => studio.setPlaying(!studio.playing));
  play.className = "play square";
  const restart = iconButton("restart", "Back to the start", () => studio.restart(), "R");
  const timeline = h("input", { type: "range", min: "0", step: "any", ariaLabel: "Timeline" });
  timeline.oninput = () => studio.scrub(timeline.valueAsNumber);
  const time = h("input", {
    type: "number",
    min: "0",
    step: "0.01",
    ariaLabel: "Time",
    onfocus: () => studio.setPlaying(false),
  });
  time.oninput = () => studio.scrub(time.valueAsNumber || 0);
  const length = h("span", "muted");
  const clip = dropdown<number | null>("Clip", (clip) => studio.setPlayback({ clip }));
  const motion = dropdown<Motion>("Motion", (motion) => studio.setPlayback({ motion }));
  const stage = dropdown<string | undefined>("Life stage", (stage) => {
    void studio.change((project) => withModel(project, project.model, stage)).then(showChoices);
  });
  const speed = dropdown<number>("Speed", (speed) => (studio.speed = speed));
  speed.fill(
    SPEEDS.map((value) => [value, `${value}×`]),
    studio.speed,
  );
  host.append(
    h("div", "line", play, restart, timeline, h("span", "clock", time, length)),
    h("div", "line", clip.element, motion.element, stage.element, h("span", "spacer"), speed.element),
  );

  function showChoices(): void {
    const { cast, project, simulation } = studio;
    const { stages } = cast.model;
    clip.fill([[null, "None"], ...cast.clipNames.entries()], simulation.playback.clip);
    motion.fill(
      MOTIONS.map((name) => [name, capital(name)]),
      simulation.playback.motion,
    );
    stage.fill([[undefined, "Default"], ...stages.map((name) => [name, name] as const)], project.stage);
    stage.element.hidden = stages.length === 0;
    timeline.max = String(simulation.duration);
    length.textContent = `/ ${simulation.duration.toFixed(2)} s`;
  }

  studio.on(["playback"], showChoices);
  studio.on(["view"], () => {
    play.ariaLabel = studio.playing ? "Pause" : "Play";
    play.title = `${play.ariaLabel} (Space)`;
    play.replaceChildren(icon(studio.playing ? "pause" : "play"));
  });
  afterDraw.push(() => {
    const { position, duration } = studio.simulation;
    timeline.valueAsNumber = position;
    timeline.style.setProperty("--done", `${(100 * position) / duration}%`);
    if (document.activeElement !== time) time.value = position.toFixed(2);
  });
}
