import * as abi from "../wasm/abi.js";
import { heap } from "../wasm/module.js";
import { reserve, scoped } from "../wasm/scratch.js";

/** The masses of `verlet` trees, parents first. A tree's root has no mass, and is not among them. */
export interface VerletNodes {
  count: number;
  /** One bone index a node. */
  bones: Int32Array;
  /** Three numbers a node: where the simulated pose puts it in the world. */
  positions: Float64Array;
  /** Three floats a node: m/s at its last step; 0 while it is asleep or culled. */
  velocities: Float32Array;
}

/** @internal `fill` writes up to `capacity` nodes, and returns how many there are. */
export function readNodes(capacity: number, fill: (nodes: number, capacity: number) => number): VerletNodes {
  return scoped(() => {
    const { size, offsets } = abi.verletNode;
    let address = reserve(capacity * size);
    const count = fill(address, capacity);
    const bones = new Int32Array(count);
    const positions = new Float64Array(3 * count);
    const velocities = new Float32Array(3 * count);
    const { i32, f32, f64 } = heap();
    const { bone, position, velocity } = offsets;
    for (let i = 0; i < count; i++, address += size) {
      bones[i] = i32[(address + bone) >> 2];
      for (let k = 0; k < 3; k++) {
        positions[3 * i + k] = f64[((address + position) >> 3) + k];
        velocities[3 * i + k] = f32[((address + velocity) >> 2) + k];
      }
    }
    return { count, bones, positions, velocities };
  });
}
