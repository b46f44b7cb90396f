import { heap } from "../wasm/module.js";
import { Resource } from "../wasm/resource.js";
import { allocate } from "../wasm/scratch.js";
import type { World } from "./world.js";

/** @internal */
export interface Id {
  index: number;
  generation: number;
}

let slot = 0;

/** C takes an id by address and may overwrite it, so each call gets a fresh copy. */
function putId({ index, generation }: Id): number {
  slot ||= allocate(8);
  const { i32 } = heap();
  i32[slot >> 2] = index;
  i32[(slot >> 2) + 1] = generation;
  return slot;
}

/** Something that lives in a world, and is disposed with it. Its `handle` is the world's. */
export abstract class Member extends Resource {
  readonly world: World;
  readonly #id: Id;

  /** @internal */
  protected constructor(kind: string, world: World, id: Id, destroy: (world: number, id: number) => void) {
    super(kind, world.handle, (handle) => {
      world.members.delete(this);
      destroy(handle, putId(id));
    });
    this.world = world;
    this.#id = id;
    world.members.add(this);
  }

  /** @internal The address of its id, for one call. */
  get id(): number {
    return putId(this.#id);
  }
}
