// Plays a cast through the runtime, as `tassel simulate` does.
import { type Instance, type Motion, Player, type PlayerSample, World } from "tassel";
import { Vector3 } from "three";
import { borrow, type Playback, windVector } from "../project/project.js";
import type { Cast } from "./cast.js";

const SEEK_RATE = 60;
const SHORTEST_TIMELINE = 4;
/** A travelling character starts over after this long, before it is far enough out for floats to shake. */
const LONGEST_RUN = 180;
const ONE_OFF_MOTIONS: readonly Motion[] = ["stop", "teleport"];

export class Simulation {
  /** The timeline's length: a whole number of clips. */
  readonly duration: number;
  /** Where the character has been dragged to. */
  readonly offset = new Vector3();
  time = 0;
  instance!: Instance;
  animated!: PlayerSample;
  readonly #player: Player;
  #world: World | undefined;

  constructor(
    readonly cast: Cast,
    public playback: Playback,
  ) {
    const { clip, motion } = playback;
    this.#player = new Player(cast.model, { clip, motion });
    const seconds = this.#player.seconds || SHORTEST_TIMELINE;
    this.duration = seconds * Math.ceil(SHORTEST_TIMELINE / seconds - 1e-4);
    this.seek(0);
  }

  /** The time within the timeline. */
  get position(): number {
    return this.time <= this.duration ? this.time : this.time % this.duration;
  }

  /** Runs again from the start, so a moment always looks the same. */
  seek(time: number): void {
    this.#world?.dispose();
    const world = (this.#world = new World());
    this.instance = borrow(this.#player.createRig(this.cast.tuned.physics), (rig) => world.createInstance(rig));
    this.setPlayback(this.playback);
    this.#step(0, 0);
    const frames = Math.floor(time * SEEK_RATE + 1e-6);
    for (let frame = 1; frame <= frames; frame++) this.#step(frame / SEEK_RATE, 1 / SEEK_RATE);
    if (time > this.time) this.#step(time, time - this.time);
  }

  advance(dt: number): void {
    const time = this.time + dt;
    const wraps = Math.floor(time / this.duration) > Math.floor(this.time / this.duration);
    if (wraps && (time > LONGEST_RUN || ONE_OFF_MOTIONS.includes(this.playback.motion))) this.seek(0);
    else this.#step(time, dt);
  }

  /** Lets the physics run while the clip stands still. */
  hold(dt: number): void {
    this.#step(this.time, dt);
  }

  /** Takes up the cast's new tuning, and keeps the motion. */
  retune(): void {
    borrow(this.#player.createRig(this.cast.tuned.physics), (rig) => this.instance.reregister(rig));
    this.hold(0);
  }

  /** Another clip or motion needs another simulation. */
  setPlayback(playback: Playback): void {
    this.playback = playback;
    this.#world?.setWind({ acceleration: windVector(playback.wind), gustStrength: playback.wind.gusts });
  }

  dispose(): void {
    this.#world?.dispose();
    this.#player.dispose();
  }

  #step(time: number, dt: number): void {
    this.time = time;
    this.animated = this.#player.sample(time, this.animated?.pose);
    const { root, pose } = this.animated;
    root.position = new Vector3(...root.position).add(this.offset).toArray();
    this.instance.setRoot(root);
    this.instance.setPose(pose);
    this.#world?.update(dt);
  }
}
