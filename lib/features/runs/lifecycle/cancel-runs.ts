// So that cancelling can't deadlock, a run is always locked before its steps and fallbacks, and all runs before any workspace.

import type { Prisma, Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { msg, verbatimText } from "@/lib/platform/messages/message";

import { auditScopeOf, type StoredRun, unsafeLockRun } from "../shared/stored-run";
import { lockWorkspaces } from "../workspaces/shared/workspace-files";
import { type Cancellation, endRun } from "./end-run";
import { isFinal, UNFINISHED } from "./status";
import { lockRun } from "./transitions";

/**
 * Cancels a locked run, with the steps and fallbacks that it has started. The caller audits the run itself. Its worker
 * loses the lease, so it can send nothing more, and kills the sandbox at its next renewal.
 */
export async function cancelWithChildren(tx: Db, run: StoredRun, cancellation: Cancellation): Promise<void> {
  if (run.workspaceId) await lockWithChildren(tx, { parentId: run.id });
  await endRun(tx, run, { status: "cancelled", cancellation }, { audit: false });
  await cancelRuns(tx, { parentId: run.id }, cancellation);
}

/** Cancels the matching runs that are unfinished, oldest first. The count that it returns leaves out their steps. */
export async function cancelRuns(
  tx: Db,
  where: Prisma.RunWhereInput,
  cancellation: Cancellation,
  applies: (run: StoredRun) => boolean = () => true,
): Promise<number> {
  const runs = await listUnfinished(tx, where);
  const workspaceIds = runs.flatMap((run) => run.workspaceId ?? []);
  if (workspaceIds.length > 0) await lockWithChildren(tx, where);
  await lockWorkspaces(tx, workspaceIds);
  const { reason } = cancellation;
  let count = 0;
  for (const { id } of runs) {
    const run = await unsafeLockRun(tx, id);
    if (isFinal(run.status) || !applies(run)) continue;
    await recordAudit(tx, SKILLYARD, "runs.cancel", {
      ...auditScopeOf(run),
      before: { status: run.status },
      after: {
        status: "cancelled",
        parent: run.parentId,
        reason: reason && (verbatimText(reason) ?? reason.key),
      },
    });
    await cancelWithChildren(tx, run, cancellation);
    count++;
  }
  return count;
}

function listUnfinished(tx: Db, where: Prisma.RunWhereInput) {
  return tx.run.findMany({
    where: { ...where, status: { in: [...UNFINISHED] } },
    orderBy: { number: "asc" },
    select: { id: true, workspaceId: true },
  });
}

/** Ending a chain locks its workspaces, which a worker may be about to lock while it holds another of these runs. */
async function lockWithChildren(tx: Db, where: Prisma.RunWhereInput): Promise<void> {
  for (const { id } of await listUnfinished(tx, where)) {
    await lockRun(tx, id);
    await lockWithChildren(tx, { parentId: id });
  }
}

/**
 * Withdraws a step's request for approval, unless it has been approved meanwhile, or has paused with its work half done.
 * Returns the step's status.
 */
export async function withdrawRequest(
  tx: Db,
  id: string,
): Promise<"cancelled" | "waiting_approval" | "queued"> {
  const { status, approval, kind, workspaceId, parentId } = await unsafeLockRun(tx, id);
  if (status !== "waiting_approval" && approval?.decision !== null) return "queued";
  if (approval?.preview.effectsBefore) return status === "waiting_approval" ? status : "queued";
  // The caller may go on to withdraw other steps.
  if (kind === "chain" && workspaceId) await lockWithChildren(tx, { parentId });
  const cancellation = { by: null, reason: msg("step_not_needed", "The chain no longer needs this step.") };
  return (await cancelRuns(tx, { id }, cancellation)) > 0 ? "cancelled" : "queued";
}
