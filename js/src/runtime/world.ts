import { TasselError } from "../error.js";
import * as abi from "../wasm/abi.js";
import { call, check, create, guarded } from "../wasm/call.js";
import { get, i64, put, putArray } from "../wasm/codec.js";
import { heap, host, wasm } from "../wasm/module.js";
import { handleOf, Resource } from "../wasm/resource.js";
import { allocate, getBytes, putBytes, putString, reserve, scoped, toBytes } from "../wasm/scratch.js";
import { InputBatch } from "./batch.js";
import { Collider } from "./collider.js";
import type { Layers } from "./definitions.js";
import type { ColliderDef } from "./generated.js";
import { type Vec3, type Vec3Like, ZERO } from "./geometry.js";
import { BAD_FORCE, Instance } from "./instance.js";
import { DEFAULT_LAYERS, maskOf } from "./layers.js";
import { type DebugLines, readLines } from "./lines.js";
import type { Member } from "./member.js";
import type { VerletParams } from "./generated.js";
import { nativeVerlet } from "./params.js";
import { Rig } from "./rig.js";

export interface ContactQuery {
  instance: Instance;
  group: number;
  /** Of one node. */
  position: Vec3;
  /** The node's own. */
  radius: number;
  /** Surfaces further than this from `position` cannot be hit in this step. */
  range: number;
  /** The world layers it hits, as a mask. */
  layers: number;
}

export interface ContactPlane {
  point: Vec3Like;
  /** Toward the free side. */
  normal: Vec3Like;
}

export interface WorldOptions {
  /** Default true; false gives the newest step's deflection. */
  interpolate?: boolean;
  /** Default true: calm groups cost nothing until their inputs change. */
  sleep?: boolean;
  /**
   * When updates would take longer, simulated time slows for every instance alike, and results no longer repeat.
   * 0 is no limit, and the default here; in `tassel/three` the default is 6.
   */
  maxMillisecondsPerFrame?: number;
  /** Up to three planes from your own scene, once a step for each colliding node. It must not call Tassel. */
  contacts?: (query: ContactQuery) => readonly ContactPlane[] | undefined;
}

export interface UpdateStats {
  /** The most that any group ran. */
  steps: number;
  /** Summed over all joints. */
  jointSteps: number;
  /** Seconds lost to long frames or the budget: the most that any group lost. */
  timeDropped: number;
  /** Instances. */
  awake: number;
  asleep: number;
  culled: number;
  /** Instances that repeated their last output after a bad pose. */
  skippedPoses: number;
}

/** A standing acceleration. Gusts roll downwind, so neighbours sway one after another. */
export interface Wind {
  /** World space, m/s². */
  acceleration?: Vec3Like;
  /** 0 is steady (default); 1 swings between calm and double. */
  gustStrength?: number;
  /** Gusts a second; default 0.5. */
  gustFrequency?: number;
  /** Metres from one gust to the next; default 8, 0 is the same everywhere. */
  gustLength?: number;
  seed?: number;
}

export interface Culling {
  viewer?: Vec3Like;
  /** Metres from the viewer to an instance's root; default 0: any. */
  maxDistance?: number;
  /** Only the nearest so many; default 0: all. */
  maxCount?: number;
  /** Default 0.25. */
  fadeSeconds?: number;
}

/** The worlds that have a `contacts` callback, by the context that C passes back. */
const listeners = new Map<number, (query: number, planes: number) => number>();
let lastContext = 0;

function createWorld({ contacts, ...options }: WorldOptions, context: number): number {
  host.contacts ??= (which, query, planes) => guarded(0, () => listeners.get(which)?.(query, planes) ?? 0);
  return create((error) => {
    const def = put(abi.worldDef, { ...options, context }, "options");
    wasm.tassel_js_connect_world(def, Number(contacts !== undefined));
    return wasm.tassel_world_create(def, error);
  });
}

let statsSlot = 0;
const STATS_AT = abi.updateStats.offsets;

/** As `abi.updateStats.read`, which is too slow for a game that has a world for each character. */
function readStats(address: number): UpdateStats {
  const { i32, f64 } = heap();
  return {
    steps: i32[(address + STATS_AT.steps) >> 2],
    jointSteps: i64.read(address + STATS_AT.jointSteps),
    timeDropped: f64[(address + STATS_AT.timeDropped) >> 3],
    awake: i32[(address + STATS_AT.awake) >> 2],
    asleep: i32[(address + STATS_AT.asleep) >> 2],
    culled: i32[(address + STATS_AT.culled) >> 2],
    skippedPoses: i32[(address + STATS_AT.skippedPoses) >> 2],
  };
}

/** Instances, the clock, world colliders and wind. Disposing it disposes its instances and colliders. */
export class World extends Resource {
  /** @internal */
  readonly members: Set<Member>;
  /** @internal By the index in their ids. */
  readonly instanceAt: (Instance | undefined)[] = [];

  constructor(options: WorldOptions = {}) {
    const context = ++lastContext;
    const members = new Set<Member>();
    super("World", createWorld(options, context), (handle) => {
      for (const member of members) member.dispose();
      listeners.delete(context);
      wasm.tassel_world_destroy(handle);
    });
    this.members = members;
    const { contacts } = options;
    if (!contacts) return;
    listeners.set(context, (query, planes) => {
      const asked = abi.contactQuery.read(query);
      const found = contacts({ ...asked, instance: this.instanceAt[asked.instance.index] as Instance }) ?? [];
      const used = found.slice(0, abi.MAX_CONTACT_PLANES);
      used.forEach(({ point, normal }, i) => {
        abi.contactPlane.write(planes + i * abi.contactPlane.size, { point, normal }, "a contact plane");
      });
      return used.length;
    });
  }

  /** It stands at the origin in its rest pose, and starts from the pose of its first update. */
  createInstance(rig: Rig): Instance {
    const id = scoped(() =>
      get(abi.instance, (result) => {
        call((error) => wasm.tassel_instance_create(this.handle, handleOf(rig, Rig), result, error));
      }),
    );
    return Instance.from(this, id, rig);
  }

  /** For a crowd: sends these instances' roots, and these bones of each (default none), in one call a frame. */
  createBatch(instances: readonly Instance[], bones: ArrayLike<number> = []): InputBatch {
    return InputBatch.from(this, instances, bones);
  }

  /** A collider that every instance can hit. The def's `bone` is ignored. */
  createCollider(def: ColliderDef, position: Vec3Like = ZERO): Collider {
    const layers = this.layerMask(def.layers ?? DEFAULT_LAYERS);
    const { tailRadius, ...rest }: { tailRadius?: number } & ColliderDef = def;
    const id = scoped(() => {
      const native = put(abi.colliderDef, { ...rest, bone: undefined, layers }, "collider");
      return get(abi.collider, (result) => {
        call((error) =>
          wasm.tassel_collider_create(this.handle, native, put(abi.point, position, "position"), result, error),
        );
      });
    });
    const collider = Collider.from(this, id);
    try {
      if (tailRadius !== undefined) collider.set({ tailRadius });
    } catch (error) {
      collider.dispose();
      throw error;
    }
    return collider;
  }

  /** Advances by `dt` seconds and makes every instance's pose. 0 steps nothing. */
  update(dt: number): UpdateStats {
    const { handle } = this;
    statsSlot ||= allocate(abi.updateStats.size);
    check(wasm.tassel_world_update(handle, dt, statsSlot), "dt must be a finite number of seconds, 0 or more");
    return readStats(statsSlot);
  }

  /** Replaces the wind; `{}` is calm. */
  setWind(wind: Wind): void {
    call(
      () => wasm.tassel_world_set_wind(this.handle, put(abi.wind, wind, "wind")),
      "Wind must be finite, and its gusts not negative",
    );
  }

  /** An acceleration in world space, m/s², on every instance for the next update. Add it every frame to keep pushing. */
  addForce(acceleration: Vec3Like): void {
    call(() => wasm.tassel_world_add_force(this.handle, put(abi.vec3, acceleration, "acceleration")), BAD_FORCE);
  }

  /** Adds to the velocity of every instance's nodes at once, m/s. It is the same at any frame rate. */
  addImpulse(velocity: Vec3Like): void {
    call(() => wasm.tassel_world_add_impulse(this.handle, put(abi.vec3, velocity, "velocity")), BAD_FORCE);
  }

  /** A blast: `speed` away from `center`, fading linearly to nothing at `radius`. */
  addImpulseAt(speed: number, center: Vec3Like, radius = 1): void {
    call(
      () => wasm.tassel_world_add_impulse_at(this.handle, speed, put(abi.point, center, "center"), radius),
      BAD_FORCE,
    );
  }

  /** Pushes nodes away from `center`, fading linearly to nothing at `radius`. */
  addForceAt(acceleration: number, center: Vec3Like, radius = 1): void {
    call(
      () => wasm.tassel_world_add_force_at(this.handle, acceleration, put(abi.point, center, "center"), radius),
      BAD_FORCE,
    );
  }

  /** Far instances fade to their animated pose and cost nothing. It replaces all of the last call; `{}` culls none. */
  setCulling(culling: Culling): void {
    call(
      () => wasm.tassel_world_set_culling(this.handle, put(abi.culling, culling, "culling")),
      "Culling must be finite and not negative",
    );
  }

  /** For split screens and servers: culling and detail go by the nearest of up to 16. `[]` goes back to `viewer`. */
  setViewers(viewers: readonly Vec3Like[]): void {
    call(
      () => wasm.tassel_world_set_viewers(this.handle, putArray(abi.point, viewers, "viewers"), viewers.length),
      "There can be 16 viewers at most, and each must be finite",
    );
  }

  /** Further than this from the viewer, `verlet` and `cloth` take half their steps; at twice as far, a quarter. 0 is off. */
  setDetailDistance(distance: number): void {
    check(wasm.tassel_world_set_detail_distance(this.handle, distance), "A detail distance must be 0 or more");
  }

  /** The mask of these world layers. A new name takes the highest free bit. */
  layerMask(layers: Layers): number {
    return maskOf(layers, (name) => {
      const bit = scoped(() => wasm.tassel_world_layer(this.handle, putString(name)));
      if (!bit) throw new TasselError("limit", `There is no room for the layer "${name}": a world has 32 at most.`);
      return bit;
    });
  }

  /** One level plane at this height, on these layers; default ["default"]. `[]` removes it. */
  setGround(height: number, layers: Layers = DEFAULT_LAYERS): void {
    check(
      wasm.tassel_world_set_ground(this.handle, height, this.layerMask(layers)),
      "The ground's height must be finite",
    );
  }

  /** Gives these settings to every `verlet` group whose `sharedSettings` is `name`, now and later. */
  shareSettings(name: string, params: VerletParams): void {
    call((error) =>
      wasm.tassel_world_share_settings(
        this.handle,
        putString(name),
        put(abi.verletParams, nativeVerlet(params), "params"),
        error,
      ),
    );
  }

  /** The world's state, for rollback and replay. */
  snapshot(): Uint8Array<ArrayBuffer> {
    return scoped(() => {
      const size = wasm.tassel_world_snapshot_size(this.handle);
      const bytes = reserve(size);
      call((error) => wasm.tassel_world_snapshot(this.handle, bytes, size, error));
      return getBytes(bytes, size);
    });
  }

  /** Needs the same instances and colliders as the snapshot had. One that does not fit changes nothing. */
  restore(snapshot: ArrayBuffer | ArrayBufferView): void {
    const bytes = toBytes(snapshot, "A snapshot");
    call((error) => wasm.tassel_world_restore(this.handle, putBytes(bytes), bytes.length, error));
  }

  /** The world's own colliders, as of the last update. `origin` is subtracted from every position. */
  debugLines(origin?: Vec3Like): DebugLines {
    return readLines(origin, (...rest) => wasm.tassel_world_debug_lines(this.handle, ...rest));
  }
}
