import { digestOf } from "@/lib/base/digest";
import type { Transaction } from "@/lib/infra/database";
import { SKILLYARD } from "@/lib/kernel/actor";
import { recordAudit } from "@/lib/kernel/audit";
import type { RunFile } from "@/lib/sandbox/artifacts";
import type { Failure } from "@/lib/sandbox/failure";

import type { FallbackUsed, RunResult } from "./result";
import { storeArtifacts } from "./run-files";
import type { RunStatus } from "./status";
import { auditScopeOf, moveRun, type StoredRun } from "./stored-run";

export interface Ending {
  status: RunStatus;
  error: Failure | null;
  result?: RunResult | null;
  fallback?: FallbackUsed;
  artifacts?: RunFile[];
  log?: string;
}

/** Ends a locked run on the workers' behalf. */
export async function finishRun(
  tx: Transaction,
  run: StoredRun,
  { status, error, result, fallback, artifacts = [], log }: Ending,
): Promise<void> {
  await storeArtifacts(tx, run.id, artifacts);
  await moveRun(tx, run.id, status, {
    result: result && JSON.stringify(result),
    error: error && JSON.stringify(error),
    fallback: fallback && JSON.stringify(fallback),
    log,
  });
  await recordAudit(tx, SKILLYARD, "runs.finish", {
    ...auditScopeOf(run),
    after: { status, ...(error && { error: error.code }), ...(result && { resultDigest: digestOf(result) }) },
  });
}
