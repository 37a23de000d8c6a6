import { prepareInput } from "@/lib/engine/bundle/input/prepare-input";
import { forecastVerdict } from "@/lib/features/approvals/policies/shared/forecast";
import { readBlob } from "@/lib/features/registry/shared/blobs";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import { cancelRun } from "@/lib/features/runs/cancel-run";
import { getRun } from "@/lib/features/runs/get-run";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import { loadDryRunSetup } from "@/lib/features/runs/shared/dry-run-setup";
import { unsafeGetRun } from "@/lib/features/runs/shared/stored-run";
import { startRun } from "@/lib/features/runs/start-run";
import { database } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import type { JsonObject } from "@/lib/platform/json/json";
import type { Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";

import type { Subject } from "../shared/subject";
import { runInWorker } from "./run-in-worker";
import type { ScriptOutcome } from "./script-outcome";

/** A policy doesn't judge dry runs, but a try must not do what a rule denies. */
async function checkPolicy(version: StoredVersion, person: Person, input: JsonObject): Promise<void> {
  const judged = prepareInput(manifestOf(version).inputSchema, input).input;
  const { outcome, reason } = await forecastVerdict(database(), person, { version, input: judged });
  if (outcome === "deny") throw new Refusal("forbidden", reason!);
}

/** A dry run that has only the subject's files, where an ordinary one would have all of the version's. */
export async function runWithSubjectFiles(
  subject: Subject,
  version: StoredVersion,
  person: Person,
  input: JsonObject,
  signal: AbortSignal,
): Promise<ScriptOutcome> {
  await checkPolicy(version, person, input);
  return runInWorker(subject, person, input, { ...(await loadDryRunSetup(database(), version)), signal });
}

/** An ordinary dry run, in the person's name, which any worker may take. */
export async function runPublished(
  version: StoredVersion,
  person: Person,
  input: JsonObject,
  signal: AbortSignal,
): Promise<ScriptOutcome> {
  const db = database();
  await checkPolicy(version, person, input);

  const skill = `${version.skillId}@${version.number}`;
  let run = await execute(startRun, person, { skill, input, dryRun: true });
  const { id } = run;
  while (!isFinal(run.status)) {
    if (signal.aborted) await execute(cancelRun, person, { id }).catch(asRefusal);
    signal.throwIfAborted();
    run = await execute(getRun, person, { id, waitSeconds: 1, throughApproval: true });
  }
  return {
    ...run,
    runId: id,
    // The view has only its English.
    error: run.error && (await unsafeGetRun(db, id)).error!.message,
    artifacts: run.artifacts.map((file) => ({ ...file, read: () => readBlob(db, file.sha256) })),
  };
}
