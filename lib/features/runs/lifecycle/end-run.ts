import type { WorkFile } from "@/lib/engine/sandbox/artifacts";
import type { Failure } from "@/lib/engine/sandbox/failure";
import { approvalLink } from "@/lib/features/approvals/shared/approval-rule";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import type { Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { stringifyJson } from "@/lib/platform/json/json";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import type { Message } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { notifyOfFailure } from "../internal/notify-of-failure";
import { storeArtifacts } from "../internal/run-files";
import { readLogParts } from "../shared/log-parts";
import { type FallbackUsed, type RunResult, toErrorColumns } from "../shared/stored-fields";
import { auditScopeOf, type StoredRun } from "../shared/stored-run";
import { closeCopy } from "../workspaces/shared/chain-copies";
import type { RunStatus } from "./status";
import { moveRun } from "./transitions";

export interface Cancellation {
  /** A person's name, or null if Skillyard cancelled the run. */
  by: string | null;
  /** A person's own words are `verbatim`. */
  reason: Message | null;
}

export interface RunEnding {
  status: RunStatus;
  error?: Failure | null;
  cancellation?: Cancellation;
  result?: RunResult | null;
  fallback?: FallbackUsed;
  artifacts?: WorkFile[];
  log?: string;
  usedCapabilities?: string[];
  notices?: Message[];
}

/** Gives a locked run its final status. Pass `audit: false` where the caller audits the decision that ends it. */
export async function endRun(
  tx: Db,
  run: StoredRun,
  ending: RunEnding,
  { audit = true } = {},
): Promise<void> {
  const {
    status,
    error = null,
    result,
    fallback,
    cancellation,
    artifacts = [],
    usedCapabilities,
    notices,
  } = ending;
  // A run that its worker doesn't end keeps what that worker had saved.
  const log = ending.log ?? ((run.status === "running" && (await readLogParts(tx, run.id))) || undefined);
  const unsaved = run.kind === "chain" && run.workspaceId && (await closeCopy(tx, run));
  await storeArtifacts(tx, run.id, artifacts);
  await moveRun(tx, run, status, {
    ...toErrorColumns(error),
    result: result && stringifyJson(result),
    fallback: fallback && JSON.stringify(fallback),
    cancelledBy: cancellation?.by,
    cancelReason: cancellation && writeMessage(cancellation.reason),
    log,
    usedCapabilities,
    notices: (unsaved ? [...(notices ?? []), unsaved] : notices)?.map((notice) => writeMessage(notice)),
  });
  if (run.approval?.preview.journalDigest) await tx.journal.deleteMany({ where: { runId: run.id } });
  if (run.approval && !run.approval.decision) await resolveNotifications(tx, approvalLink(run.id));
  // The code that finds a run lost sends its own notification.
  if (error && status !== "lost") await notifyOfFailure(tx, run, status, error);
  if (audit)
    await recordAudit(tx, SKILLYARD, "runs.finish", {
      ...auditScopeOf(run),
      after: {
        status,
        ...(error && { error: error.code }),
        ...(result && { resultDigest: digestOf(result) }),
      },
    });
}
