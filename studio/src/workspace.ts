// How files get into the studio, and how work outlives the page.
import { contentHash } from "tassel";
import { newProject, readTuning, withModel } from "./project/assembly.js";
import { baseName, bytesOf, messageOf, type Project, type Source } from "./project/project.js";
import { fetchGiven, fetchSample, type Sample, watchGiven } from "./project/remote.js";
import { clipsFor, clipsIn, nothingSorted, physicsFor, type Role, type Sorted, sortFiles } from "./project/sorting.js";
import { loadWork, saveWork } from "./project/storage.js";
import { rootOf } from "./project/tuning.js";
import { type PlaybackFor, sameFile, type Studio } from "./studio.js";

const MOST_NAMES = 5;
const PAGE_SLOT = "page";
/** Set while this tab shows something other than the served model, so that a reload comes back to it. */
const AWAY_KEY = "tassel-away-from";

export class Workspace {
  #served: Source | undefined;
  #origin = "";
  #cannotSave = false;

  constructor(readonly studio: Studio) {}

  /** Opens the served files, else the last work, else the first sample. */
  async start(first: Sample): Promise<void> {
    const { studio } = this;
    let given = nothingSorted();
    await studio.attempt(async () => (given = await fetchGiven()));
    this.#served = given.model.at(0);
    this.#origin = given.physics.map((file) => contentHash(bytesOf(file))).join();
    const isAway = !this.#served || sessionStorage.getItem(AWAY_KEY) === this.#served.name;
    const opened = (isAway && (await this.#restore())) || (await this.#openServed(given));
    if (!opened && !(await this.openSample(first))) throw new Error("The studio's sample could not be opened.");
    if (!this.#served) await this.#addEach(given);
    if (Object.values(given).flat().length) watchGiven((name) => void studio.attempt(() => this.#reload(name)));
    studio.on(["project", "playback"], () => this.#save());
  }

  /** Without a `role`, each file's is told from its name and content. */
  openFiles(read: () => Promise<Source["files"]>, role?: Role): Promise<boolean> {
    return this.studio.attempt(async () => {
      const files = await read();
      if (!files.size) throw new Error("There are no files in that folder.");
      this.studio.notify("", "error");
      await this.#add(sortFiles(files, role));
    });
  }

  openSample(sample: Sample): Promise<boolean> {
    const { clip, motion = "still", wind: [x, , z] = [0, 0, 0] } = sample;
    const strength = Math.hypot(x, z);
    const heading = strength ? Math.round((Math.atan2(x, z) * 180) / Math.PI) : 90;
    const isChoice = this.studio.project !== undefined;
    const wind = { strength, heading, gusts: strength ? 0.7 : 0 };
    return this.studio.attempt(async () => {
      const { model, physics } = sortFiles(await fetchSample(sample));
      await this.studio.open(newProject(model[0], physics.at(0)), ({ clipNames }) => ({
        clip: clip ? clipNames.indexOf(clip) : sample.motion ? null : 0,
        motion,
        wind,
      }));
      this.studio.setPlaying(true);
      if (isChoice) this.studio.notify("", "error");
    });
  }

  async #add(sorted: Sorted): Promise<void> {
    const { studio } = this;
    const [model, body] = [sorted.model.at(0), sorted.body.at(0)];
    const current = studio.project as Project | undefined;
    const physics = physicsFor(model ?? studio.project.model, sorted.physics);
    const isNewExport = model && current && !physics && sameFile(model, current.model);
    let project = !model
      ? studio.project
      : isNewExport
        ? withModel(current, model, current.stage)
        : newProject(model, physics);
    if (physics && !model) project = { ...project, physics, ...readTuning(project.model, physics, project.stage) };
    if (body) project = { ...project, body };
    const offered = sorted.clip.flatMap(clipsIn);
    const fitting = clipsFor(project.model, offered);
    // With nothing else to show for it, a clip that does not fit is opened for its error.
    const clips = fitting.length || sorted.model.length > 1 ? fitting : offered;
    const others = project.clips.filter((old) => !clips.some((clip) => sameFile(clip, old)));
    if (clips.length) project = { ...project, clips: [...others, ...clips] };
    const playNewClip: PlaybackFor = ({ clipNames }) => ({ clip: clipNames.length - clips.length, motion: "still" });
    await studio.open(project, clips.length ? playNewClip : undefined);
    if (isNewExport) studio.notify(`Reloaded ${baseName(model.name)}, and kept the tuning.`);
    const used = new Set([model, physics, body, ...clips]);
    // A Townstead definition has opened its own geometry.
    const isPart = ({ name }: Source) => name.endsWith(".geo.json") && studio.cast.model.format === "townstead";
    const left = [...sorted.model, ...sorted.physics, ...sorted.body, ...offered].filter(
      (file) => !used.has(file) && !isPart(file),
    );
    const names = [...new Set(left.map(({ name }) => baseName(name)))];
    if (names.length) {
      const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
      studio.notify(
        `Opened ${baseName(project.model.name)}. Left out: ${names.slice(0, MOST_NAMES).join(", ")}${more}.`,
      );
    }
  }

  /** One at a time, so that a bad file costs only itself. */
  async #addEach(given: Sorted): Promise<void> {
    for (const role of ["physics", "body", "clip"] as const) {
      for (const source of given[role])
        await this.studio.attempt(() => this.#add({ ...nothingSorted(), [role]: [source] }));
    }
  }

  async #restore(): Promise<boolean> {
    const saved = await loadWork(PAGE_SLOT).catch(() => undefined);
    return saved !== undefined && this.studio.attempt(() => this.studio.open(saved.project, () => saved.playback));
  }

  async #openServed(given: Sorted): Promise<boolean> {
    const { studio } = this;
    const model = this.#served;
    if (!model) return false;
    if (!(await studio.attempt(() => this.#add(given)))) {
      if (!(await studio.attempt(() => studio.open(newProject(model))))) return false;
      await this.#addEach(given);
    }
    const saved = await loadWork(servedSlot(model)).catch(() => undefined);
    const { groups } = saved?.project.rig ?? { groups: [] };
    // A physics file that has changed since is newer work, and another model may have had the same name.
    if (saved?.origin !== this.#origin || !groups.some((group) => studio.cast.skeleton.find(rootOf(group)) >= 0))
      return true;
    await studio.attempt(async () => {
      const fresh = studio.project;
      const isEdited = !saved.project.physics && JSON.stringify(saved.project.rig) !== JSON.stringify(fresh.rig);
      const { rig, target, stage, physics } = isEdited ? withModel(saved.project, model, saved.project.stage) : fresh;
      const clips = fresh.clips.length ? fresh.clips : saved.project.clips;
      const project = { model, rig, target, stage, physics, clips, body: fresh.body ?? saved.project.body };
      await studio.open(project, () => saved.playback);
      if (isEdited) studio.notify("Restored your last tuning. Undo goes back to the files' own.");
    });
    return true;
  }

  async #reload(name: string): Promise<void> {
    const { studio } = this;
    const given = await fetchGiven(name);
    const [source] = Object.values(given).flat();
    const renew = (old: Source) => (old.name === name ? { ...old, files: source.files } : old);
    const swap = (project: Project): Project => ({
      ...project,
      model: renew(project.model),
      body: project.body && renew(project.body),
      clips: project.clips.some((clip) => clip.name === name) ? project.clips.map(renew) : project.clips,
    });
    const { project } = studio;
    if (this.#served && !sameFile(project.model, this.#served)) {
      return studio.notify(`${baseName(name)} has changed on disk. Open the studio in a new tab to see it.`);
    }
    studio.notify("", "error");
    if (given.model.length) {
      await studio.refresh(withModel(project, source, project.stage), swap);
      return studio.notify(`Reloaded ${baseName(name)}, and kept the tuning.`);
    }
    if (given.physics.length) {
      await this.#add(given);
      this.#origin = contentHash(bytesOf(source));
    } else {
      await studio.refresh(swap(project), swap);
    }
    studio.notify(`Reloaded ${baseName(name)}.`);
  }

  #save(): void {
    const { project, simulation, notify } = this.studio;
    const isServed = this.#served !== undefined && sameFile(project.model, this.#served);
    const work = { project, playback: simulation.playback, origin: this.#origin };
    if (this.#served) sessionStorage.setItem(AWAY_KEY, isServed ? "" : this.#served.name);
    saveWork(isServed ? servedSlot(project.model) : PAGE_SLOT, work).catch((error: unknown) => {
      if (!this.#cannotSave)
        notify(`This browser will not keep your work (${messageOf(error)}). Export it before you leave.`, "error");
      this.#cannotSave = true;
    });
  }
}

const servedSlot = ({ name, fragment = "" }: Source) => `served:${name}#${fragment}`;
