// A schedule is skipped while its last run is unfinished, so a change to the schedule must deal with that run too. Workers
// lock a run before its schedule's standing approval, so the runs are locked first here as well.

import { applyStandingApproval } from "@/lib/features/approvals/standing/shared/standing-approval";
import { hasHighRiskSteps } from "@/lib/features/runs/chains/pins";
import { cancelRuns } from "@/lib/features/runs/lifecycle/cancel-runs";
import type { Cancellation } from "@/lib/features/runs/lifecycle/end-run";
import { UNFINISHED } from "@/lib/features/runs/lifecycle/status";
import { lockRun } from "@/lib/features/runs/lifecycle/transitions";
import type { StoredRun } from "@/lib/features/runs/shared/stored-run";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { msg } from "@/lib/platform/messages/message";

/** Cancels a run that has not started, and a chain that may still ask for approval. Other running runs finish. */
export async function cancelPendingRuns(
  tx: Db,
  scheduleId: string,
  cancellation: Cancellation,
): Promise<void> {
  const isPending = ({ startedAt, pins }: StoredRun) => !startedAt || hasHighRiskSteps(pins);
  await cancelRuns(tx, { scheduleId, trigger: "schedule" }, cancellation, isPending);
}

export async function lockUnfinishedRuns(tx: Db, scheduleId: string): Promise<void> {
  const where = { scheduleId, status: { in: [...UNFINISHED] } };
  for (const { id } of await tx.run.findMany({ where, orderBy: { number: "asc" }, select: { id: true } }))
    await lockRun(tx, id);
}

/**
 * Approves the locked, waiting runs that a new standing approval covers. If one is not covered, its scheduled run is
 * cancelled.
 */
export async function decideWaitingRuns(tx: Db, scheduleId: string, approver: string): Promise<void> {
  const undecided = { decision: null, expiresAt: { gt: await databaseNow(tx) } };
  const waiting = await tx.run.findMany({
    where: { scheduleId, status: "waiting_approval", approval: undecided },
    orderBy: { number: "asc" },
    select: { id: true },
  });
  for (const { id } of waiting) {
    if (!(await applyStandingApproval(tx, id))) {
      const reason = msg(
        "run_outside_new_standing_approval",
        "The schedule was given a standing approval that does not cover this request.",
      );
      return cancelPendingRuns(tx, scheduleId, { by: approver, reason });
    }
  }
}
