import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { moveRun } from "@/lib/features/runs/lifecycle/transitions";
import type { StoredRun } from "@/lib/features/runs/shared/stored-run";
import { Prisma, type Db } from "@/lib/platform/database/database";

import { approvalLink } from "./approval-rule";

type Outcome = Pick<
  Prisma.ApprovalUncheckedUpdateManyInput,
  "reason" | "beyondPreview" | "standingId" | "outside"
> & {
  /** Null if a policy's rule allowed the run. */
  deciderId: string | null;
  decidedAt: Date;
};

/** Records that a locked, waiting run has all the approval that it needs, and queues the run. */
export async function approveRun(tx: Db, run: StoredRun, outcome: Outcome): Promise<void> {
  await tx.approval.updateMany({ where: { runId: run.id }, data: { ...outcome, decision: "approve" } });
  await moveRun(tx, run, "queued");
  await resolveNotifications(tx, approvalLink(run.id));
}
