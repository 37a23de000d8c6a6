import type { WorkFile } from "@/lib/engine/sandbox/artifacts";
import type { Failure } from "@/lib/engine/sandbox/failure";
import { approvalLink } from "@/lib/features/approvals/shared/approval-rule";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { type Db, Prisma } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { stringifyJson } from "@/lib/platform/json/json";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { type AuditFacts, auditInsert, recordAudit } from "@/lib/platform/kernel/audit";
import type { Message } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { notifyOfFailure } from "../internal/notify-of-failure";
import { storeArtifacts } from "../internal/run-files";
import { readLogParts } from "../shared/log-parts";
import { type FallbackUsed, type RunResult, toErrorColumns } from "../shared/stored-fields";
import { auditScopeOf, type StoredRun } from "../shared/stored-run";
import { closeCopy } from "../workspaces/shared/chain-copies";
import type { RunStatus } from "./status";
import { moveRun, moveSql } from "./transitions";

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
  const { status, error, artifacts = [] } = ending;
  // A run that its worker doesn't end keeps what that worker had saved.
  const log = ending.log ?? ((run.status === "running" && (await readLogParts(tx, run.id))) || undefined);
  const unsaved = run.kind === "chain" && run.workspaceId && (await closeCopy(tx, run));
  await storeArtifacts(tx, run.id, artifacts);
  const notices = unsaved ? [...(ending.notices ?? []), unsaved] : ending.notices;
  await moveRun(tx, run, status, columnsOf({ ...ending, log, notices }));
  if (run.approval?.preview.journalDigest) await tx.journal.deleteMany({ where: { runId: run.id } });
  if (run.approval && !run.approval.decision) await resolveNotifications(tx, approvalLink(run.id));
  // The code that finds a run lost sends its own notification.
  if (error && status !== "lost") await notifyOfFailure(tx, run, status, error);
  if (audit) await recordAudit(tx, SKILLYARD, "runs.finish", auditOf(run, ending));
}

/** Whether `endRun` would write only the run's row and its audit row, as it does for most runs. */
export function isPlainEnding(run: StoredRun, { error, artifacts = [] }: RunEnding): boolean {
  return !error && artifacts.length === 0 && !run.approval && !run.workspaceId;
}

/** A plain ending as one statement, which writes both rows or neither. */
export function plainEndingSql(run: StoredRun, ending: RunEnding, onlyIf: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    WITH ended AS (${moveSql(run, ending.status, columnsOf(ending))} AND ${onlyIf} RETURNING id)
    ${auditInsert(SKILLYARD, "runs.finish", auditOf(run, ending))} FROM ended`;
}

function columnsOf({
  error = null,
  result,
  fallback,
  cancellation,
  log,
  usedCapabilities,
  notices,
}: RunEnding) {
  return {
    ...toErrorColumns(error),
    result: result && stringifyJson(result),
    fallback: fallback && JSON.stringify(fallback),
    cancelledBy: cancellation?.by,
    cancelReason: cancellation && writeMessage(cancellation.reason),
    log,
    usedCapabilities,
    notices: notices?.map((notice) => writeMessage(notice)),
  };
}

function auditOf(run: StoredRun, { status, error, result }: RunEnding): AuditFacts {
  return {
    ...auditScopeOf(run),
    after: {
      status,
      ...(error && { error: error.code }),
      ...(result && { resultDigest: digestOf(result) }),
    },
  };
}
