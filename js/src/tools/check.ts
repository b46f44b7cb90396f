// `tassel check`.
import * as abi from "../wasm/abi.js";
import { create } from "../wasm/call.js";
import { i32, put, readArray, string } from "../wasm/codec.js";
import { wasm } from "../wasm/module.js";
import { handleOf } from "../wasm/resource.js";
import { putBytes } from "../wasm/scratch.js";
import { Model } from "./model.js";
import { physicsBytes, type PhysicsFile } from "./physics.js";

/** Whose rules apply. */
export type Profile = "dcl" | "vrm" | "townstead" | "rig";

export interface CheckOptions {
  /** Default: the model's own. */
  physics?: PhysicsFile;
  /** For messages. */
  physicsName?: string;
  /** Default: from the physics file if there is one, else from the model. */
  profile?: Profile;
}

export interface Finding {
  severity: "error" | "warning";
  /** Such as "too-many-bones". */
  rule: string;
  /** Names, as the files spell them. */
  bones: string[];
  /** The same in the model; -1 for a name that it lacks. */
  boneIndices: number[];
  message: string;
  fix: string;
}

export interface CheckReport {
  /** The one that was used. */
  profile: Profile;
  /** Errors come first. */
  findings: Finding[];
  errorCount: number;
}

function readFinding(address: number): Finding {
  const { bones, boneIndices, boneCount, ...finding } = abi.finding.read(address);
  return {
    ...finding,
    bones: readArray(string, bones, boneCount),
    boneIndices: readArray(i32, boneIndices, boneCount),
  };
}

/** What is wrong with a model and its physics, and how to fix it. It throws only for a file that cannot be read at all. */
export function check(model: Model, { physics, ...options }: CheckOptions = {}): CheckReport {
  const bytes = physics === undefined ? undefined : physicsBytes(physics);
  const report = create((error) => {
    const native = put(
      abi.checkOptions,
      { ...options, physics: bytes && putBytes(bytes), physicsSize: bytes?.length },
      "options",
    );
    return wasm.tassel_check(handleOf(model, Model), native, error);
  });
  try {
    const length = wasm.tassel_report_finding_count(report);
    return {
      profile: abi.profile.nameOf(wasm.tassel_report_profile(report)) as Profile,
      findings: Array.from({ length }, (_, index) => readFinding(wasm.tassel_report_finding(report, index))),
      errorCount: wasm.tassel_report_error_count(report),
    };
  } finally {
    wasm.tassel_report_destroy(report);
  }
}
