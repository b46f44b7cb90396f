// Keeps an instance and its three.js objects in step, frame by frame.
import { type Object3D, Quaternion, Vector3 } from "three";
import { type Instance, POSE_STRIDE } from "../index.js";
import { writeRoot } from "../runtime/geometry.js";
import * as abi from "../wasm/abi.js";
import { heap, wasm } from "../wasm/module.js";
import { staging } from "../wasm/scratch.js";
import { type Input, type Output, readChanges, writeMatrices } from "./bone-copy.js";
import { watchedBones } from "./skeleton.js";

const CULLED = abi.instanceState.valueOf("culled", "state");
const ROOT_BYTES = abi.root.size;
const TRANSFORM_BYTES = abi.transform.size;

// These are not an Object3D's, whose quaternion works out Euler angles on each change.
const spareParts = () => ({ position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() });
const rootParts = { position: new Vector3(), rotation: new Quaternion(), scale: new Vector3() };

/**
 * @internal
 * Input is each bone's position, quaternion and scale; output goes to its matrix. Writing the quaternion would feed
 * back wherever no clip resets it, and through the "original" value that AnimationMixer saves and later blends in.
 */
export class Link {
  readonly #instance: Instance;
  readonly #root: Object3D;
  readonly #inputs: Input[] = [];
  /** What the instance holds for each input. Most never change, and are not sent again. */
  readonly #sent: number[] = [];
  /** The inputs whose owner drives `matrix` directly. */
  #byMatrix: [Object3D, Input][] | undefined;
  readonly #outputs: Output[] = [];
  #driving = false;

  /** `others` are bones to send though the rig does not need them. */
  constructor(instance: Instance, root: Object3D, objects: readonly (Object3D | undefined)[], others?: number[]) {
    const { outputBones } = instance.rig;
    this.#instance = instance;
    this.#root = root;
    const simulated = new Set(outputBones);
    for (const bone of watchedBones(instance.rig, others)) {
      const object = objects[bone] as Object3D;
      const byMatrix = !simulated.has(bone) && !object.matrixAutoUpdate;
      const { position, quaternion, scale } = byMatrix ? spareParts() : object;
      const input = { position, quaternion, scale, bone };
      this.#inputs.push(input);
      if (byMatrix) (this.#byMatrix ??= []).push([object, input]);
      for (let i = 0; i < POSE_STRIDE; i++) this.#sent.push(NaN);
    }
    for (const bone of outputBones) {
      const object = objects[bone];
      if (object) this.#outputs.push({ object, matrix: object.matrix, elements: object.matrix.elements, bone });
    }
  }

  /** A bad value does not throw: the instance repeats its last output, and the update counts it. */
  send(evenIfCulled = false): void {
    this.#root.updateWorldMatrix(true, false);
    const inputs = this.#inputs;
    const address = staging(ROOT_BYTES + inputs.length * (TRANSFORM_BYTES + 4));
    const { handle, id } = this.#instance;
    this.#root.matrixWorld.decompose(rootParts.position, rootParts.rotation, rootParts.scale);
    writeRoot(address, rootParts);
    wasm.tassel_instance_set_root(handle, id, address);
    if (!evenIfCulled && !this.#driving && this.#isCulled()) return;

    if (this.#byMatrix)
      for (const [{ matrix }, { position, quaternion, scale }] of this.#byMatrix)
        matrix.decompose(position, quaternion, scale);
    const list = address + inputs.length * TRANSFORM_BYTES;
    const count = readChanges(inputs, this.#sent, heap(), address, list);
    // After a refusal, nothing is known to have arrived.
    if (count && wasm.tassel_instance_set_bones(handle, this.#instance.id, list, address, count) !== 0)
      this.forgetInput();
  }

  /** Has the next `send` send every bone. */
  forgetInput(): void {
    this.#sent.fill(NaN);
  }

  receive(): void {
    if (this.#isCulled()) {
      this.release();
      return;
    }
    if (!this.#driving) for (const { object } of this.#outputs) guardClones(object);
    this.#driving = true;
    writeMatrices(this.#outputs, this.#instance.viewPose());
  }

  /** Hands the bones back to three.js. */
  release(): void {
    if (!this.#driving) return;
    this.#driving = false;
    for (const { object } of this.#outputs) {
      object.matrixAutoUpdate = true;
      object.updateMatrix();
    }
  }

  /** Releases for good. Deleting a property slows all use of an object in Chromium, so `heir`'s bones keep theirs. */
  end(heir?: Link): void {
    this.release();
    const kept = new Set(heir && heir.#outputs.map(({ object }) => object));
    for (const { object } of this.#outputs)
      if (!kept.has(object) && object.clone === cloneAsAnimated) Reflect.deleteProperty(object, "clone");
  }

  #isCulled(): boolean {
    return wasm.tassel_instance_get_state(this.#instance.handle, this.#instance.id) === CULLED;
  }
}

/** A clone would copy `matrixAutoUpdate` as it is while Tassel drives the bone, and so never move again. */
function guardClones(object: Object3D): void {
  Object.defineProperty(object, "clone", { value: cloneAsAnimated, configurable: true, writable: true });
}

function cloneAsAnimated(this: Object3D, recursive?: boolean): Object3D {
  const copy = (Object.getPrototypeOf(this) as Object3D).clone.call(this, recursive);
  copy.matrixAutoUpdate = true;
  copy.updateMatrix();
  return copy;
}
