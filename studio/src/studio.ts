// The studio's state, and every way to change it. Panels read it, and redraw when it says so.
import type { Finding, GroupInfo, RigFile } from "tassel";
import { findingsOf } from "./project/findings.js";
import { CALM, messageOf, type Playback, type Project, type Source } from "./project/project.js";
import { Cast } from "./stage/cast.js";
import { Simulation } from "./stage/simulation.js";

export interface Selection {
  kind: "group" | "collider" | "bone";
  /** Into the project's groups or colliders, or the model's bones. */
  index: number;
}

export type Topic = "cast" | "project" | "selection" | "playback" | "findings" | "view" | "focus";
/** Replaces the last message of its kind; "" only clears that. */
export type Notify = (message: string, kind?: "error" | "note") => void;

/** Chooses what plays on a cast that has just been loaded. */
export type PlaybackFor = (cast: Cast) => Partial<Playback>;

const MOST_UNDO_STEPS = 200;
const CHECK_DELAY_MS = 200;

export class Studio {
  project!: Project;
  cast!: Cast;
  simulation!: Simulation;
  selection: Selection | undefined;
  findings: Finding[] = [];
  playing = true;
  speed = 1;
  readonly view = { bones: false, radii: false, colliders: false, contacts: false, skeleton: false, compare: false };

  #past: Project[] = [];
  #future: Project[] = [];
  #gesture: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #checkTimer = 0;
  readonly #events = new EventTarget();

  constructor(readonly notify: Notify) {}

  on(topics: readonly Topic[], listener: () => void): void {
    for (const topic of topics) this.#events.addEventListener(topic, listener);
  }

  emit(...topics: Topic[]): void {
    for (const topic of topics) this.#events.dispatchEvent(new Event(topic));
  }

  /** Runs work that loads files, one piece at a time. A failure is shown, and gives false. */
  attempt(work: () => Promise<unknown>): Promise<boolean> {
    document.body.ariaBusy = String(++this.#waiting > 0);
    const result = this.#queue.then(work).then(
      () => true,
      (error: unknown) => (this.notify(messageOf(error), "error"), false),
    );
    this.#queue = result.then(() => (document.body.ariaBusy = String(--this.#waiting > 0)));
    return result;
  }

  /** Shows a project, as one step to undo. If it throws, nothing has changed. Call it inside `attempt`. */
  async open(project: Project, playbackFor?: PlaybackFor): Promise<void> {
    const before = this.project as Project | undefined;
    await this.#show(project, playbackFor);
    if (before) this.#remember(before);
    this.#announce();
  }

  /** Shows a project whose file was saved again. That is not a step to undo: earlier steps get the new file too. */
  async refresh(project: Project, swap: (earlier: Project) => Project): Promise<void> {
    await this.#show(project);
    this.#past = this.#past.map(swap);
    this.#future = this.#future.map(swap);
    this.#announce();
  }

  change(make: (project: Project) => Project): Promise<boolean> {
    return this.attempt(() => this.open(make(this.project)));
  }

  /** Changes the tuning at once. Edits with the same `gesture`, such as one drag of a slider, undo together. */
  edit(change: (rig: RigFile) => void, { gesture, select }: { gesture?: string; select?: Selection } = {}): void {
    const edited = (before: Project) => {
      const rig = structuredClone(before.rig);
      change(rig);
      return { ...before, rig, physics: undefined };
    };
    const before = this.project;
    try {
      const project = edited(before);
      if (JSON.stringify(project.rig) === JSON.stringify(before.rig)) return;
      if (this.#waiting || !this.cast.fits(project)) {
        void this.change(edited).then((done) => (done && select ? this.select(select) : this.emit("project")));
        return;
      }
      this.#retune(project);
    } catch (error) {
      this.notify(messageOf(error), "error");
      this.emit("project");
      return;
    }
    if (gesture === undefined || gesture !== this.#gesture) this.#remember(before);
    this.#gesture = gesture;
    this.#announce();
    if (select) this.select(select);
  }

  endGesture(): void {
    this.#gesture = undefined;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  /** -1 undoes, and 1 redoes. */
  travel(direction: -1 | 1): void {
    void this.attempt(async () => {
      const [from, to] = direction < 0 ? [this.#past, this.#future] : [this.#future, this.#past];
      const [current, project] = [this.project, from.at(-1)];
      if (!project) return;
      await this.#show(project);
      from.pop();
      to.push(current);
      this.endGesture();
      this.#announce();
    });
  }

  select(selection: Selection | undefined): void {
    this.selection = selection;
    this.endGesture();
    this.emit("selection");
  }

  /** A group of the project as it runs; undefined while the model lacks its bones. */
  running(group: number): GroupInfo | undefined {
    return this.simulation.instance.rig.groups[this.cast.tuned.indices.indexOf(group)];
  }

  /** The project's group that has this bone, or -1. */
  groupOf(bone: number): number {
    const index = this.simulation.instance.rig.groups.findIndex(({ bones }) => bones.includes(bone));
    return this.cast.tuned.indices[index] ?? -1;
  }

  /** The selected bone, the last bone of the selected chain, the selected collider's bone, or -1. */
  get selectedBone(): number {
    const { kind, index = -1 } = this.selection ?? {};
    if (kind === "group") return this.running(index)?.bones.at(-1) ?? -1;
    return kind === "collider" ? this.cast.skeleton.find(this.project.rig.colliders?.[index]?.bone) : index;
  }

  setPlayback(change: Partial<Playback>): void {
    const playback = { ...this.simulation.playback, ...change };
    if ("clip" in change || "motion" in change) this.#playOrFallBack(this.cast, playback);
    else this.simulation.setPlayback(playback);
    if (!this.playing) this.simulation.seek(this.simulation.position);
    this.emit("playback");
  }

  setPlaying(playing: boolean): void {
    this.playing = playing;
    this.emit("view");
  }

  /** Pauses at a time. */
  scrub(time: number): void {
    this.simulation.seek(Math.min(Math.max(time, 0), this.simulation.duration));
    this.setPlaying(false);
  }

  restart(): void {
    this.simulation.seek(0);
    this.emit("view");
  }

  toggle(option: keyof Studio["view"]): void {
    this.view[option] = !this.view[option];
    this.emit("view");
  }

  #remember(project: Project): void {
    this.#past = [...this.#past.slice(1 - MOST_UNDO_STEPS), project];
    this.#future = [];
    this.endGesture();
  }

  #play(cast: Cast, playback: Playback): void {
    const simulation = new Simulation(cast, playback);
    this.simulation?.dispose();
    this.simulation = simulation;
  }

  /** A clip that cannot play, such as a compressed one, is no reason to refuse its model. */
  #playOrFallBack(cast: Cast, playback: Playback): void {
    try {
      this.#play(cast, playback);
    } catch (error) {
      if (playback.clip === null) throw error;
      this.#play(cast, { ...playback, clip: null, motion: playback.motion === "still" ? "strafe" : playback.motion });
      this.notify(messageOf(error), "error");
    }
  }

  #retune(project: Project): void {
    this.cast.retune(project.rig);
    this.project = project;
    if (this.playing) this.simulation.retune();
    else this.simulation.seek(this.simulation.position);
  }

  async #show(project: Project, playbackFor?: PlaybackFor): Promise<void> {
    const old = this.cast as Cast | undefined;
    if (old?.fits(project) && !playbackFor) return this.#retune(project);
    const cast = await Cast.of(project);
    const isSame = old !== undefined && sameFile(old.madeFrom.model, project.model);
    const position = isSame && !playbackFor ? this.simulation.position : 0;
    const playback = { ...(isSame ? this.#carried(old, cast) : firstPlayback(cast)), ...playbackFor?.(cast) };
    if (playback.clip !== null && !(playback.clip in cast.clipNames)) playback.clip = null;
    try {
      this.#playOrFallBack(cast, playback);
    } catch (error) {
      cast.dispose();
      throw error;
    }
    if (position) this.simulation.seek(Math.min(position, this.simulation.duration));
    old?.dispose();
    this.cast = cast;
    this.project = project;
    if (!isSame) this.selection = undefined;
    this.#mendSelection();
    this.#check();
    this.emit("cast", "playback");
  }

  #carried(old: Cast, cast: Cast): Playback {
    const { playback } = this.simulation;
    if (playback.clip === null) return playback;
    const clip = cast.clipNames.indexOf(old.clipNames[playback.clip]);
    return clip < 0 ? firstPlayback(cast) : { ...playback, clip };
  }

  #mendSelection(): void {
    const { groups, colliders = [] } = this.project.rig;
    const lists = { group: groups, collider: colliders, bone: this.cast.skeleton.bones };
    if (this.selection && this.selection.index in lists[this.selection.kind]) return;
    this.selection = groups.length ? { kind: "group", index: 0 } : undefined;
  }

  #announce(): void {
    this.#mendSelection();
    this.emit("project");
    clearTimeout(this.#checkTimer);
    this.#checkTimer = window.setTimeout(() => this.#check(), CHECK_DELAY_MS);
  }

  #check(): void {
    try {
      this.findings = findingsOf(this.project, this.cast.model, this.cast.tuned);
    } catch (error) {
      this.findings = [];
      this.notify(messageOf(error), "error");
    }
    this.emit("findings");
  }
}

export const sameFile = (a: Source, b: Source) => a.name === b.name && a.fragment === b.fragment;

function firstPlayback({ clipNames }: Cast): Playback {
  return clipNames.length ? { clip: 0, motion: "still", wind: CALM } : { clip: null, motion: "strafe", wind: CALM };
}
