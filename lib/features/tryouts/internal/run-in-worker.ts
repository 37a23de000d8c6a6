import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { executorFor } from "@/lib/engine/bundle/manifest/scripts";
import { findMissingRequirements } from "@/lib/features/registry/shared/requirements";
import { withConcurrencySlot } from "@/lib/features/runs/execution/concurrency";
import type { DryRunSetup } from "@/lib/features/runs/execution/dry-run";
import { database } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";

import { dryRunScript } from "../shared/equip-agent";
import type { Subject } from "../shared/subject";
import { withSandboxSlot } from "./sandbox-slots";
import type { ScriptOutcome } from "./script-outcome";

/** Runs a script with the subject's files in this worker's sandbox. No run is stored, so the audit log is its record. */
export async function runInWorker(
  subject: Subject,
  person: Person,
  input: JsonObject,
  setup: Omit<DryRunSetup, "files">,
): Promise<ScriptOutcome> {
  const db = database();
  const { namespace, skillId, draftId, number, digest } = subject;
  const { manifest, signal } = setup;
  const checked = prepareInput(manifest.inputSchema, input).input;
  const [missing] = await findMissingRequirements(db, [{ namespace, manifest, input: checked }]);
  if (missing) throw new Refusal("unavailable", missing);

  async function run(): Promise<ScriptOutcome> {
    await recordAudit(db, person, "tryouts.runScript", {
      target: draftId ?? `${skillId}@${number}`,
      namespace,
      skill: skillId,
      after: { script: executorFor(manifest, checked)!.file, digest, inputDigest: digestOf(checked) },
    });
    const files = [];
    for (const { path, executable, read } of subject.files)
      files.push({ path, executable, bytes: await read() });
    return dryRunScript({ ...setup, files }, input);
  }
  return withSandboxSlot(person.id, signal, () => withConcurrencySlot(skillId ?? draftId!, setup, run));
}
