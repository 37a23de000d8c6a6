// A workspace takes one run at a time. The others are held: they stay queued, and no worker takes them.

import { bindsWorkspace } from "@/lib/features/approvals/shared/approval-digest";
import { database, databaseNow, type Db, Prisma } from "@/lib/platform/database/database";

import type { StoredRun } from "../../shared/stored-run";
import { bindingTo } from "./bind-workspace";
import { lockWorkspace, type StoredWorkspace } from "./workspace-files";

/** A dry run changes nothing, and so needs no turn. Its steps do change their chain's copy. */
export function mayChange(run: Pick<StoredRun, "dryRun">, workspace: StoredWorkspace): boolean {
  return !run.dryRun || workspace.sourceId !== null;
}

/**
 * Whether the run `r` must wait: another is running, or was queued before it. A run that only waits for its fallback
 * is not counted, and a fallback skips the queue, or the two could deadlock.
 */
export const MUST_WAIT = Prisma.sql`EXISTS (
  SELECT FROM runs o WHERE o.workspace_id = r.workspace_id AND o.id <> r.id AND o.dry_run = r.dry_run AND (
    (o.status = 'running' AND (o.kind = 'chain' OR NOT EXISTS (SELECT FROM runs WHERE parent_id = o.id)))
    OR (o.status = 'queued' AND o.number < r.number AND r.trigger <> 'fallback')))`;

/**
 * Gives a locked, queued run its turn, and returns the run as it will start. Returns null if it is held instead. It starts
 * with the present content, unless its approval binds an earlier one.
 */
export async function takeTurn<Run extends StoredRun>(tx: Db, run: Run): Promise<Run | null> {
  const workspace = await lockWorkspace(tx, run.workspaceId!);
  if (mayChange(run, workspace)) {
    const held =
      await tx.$executeRaw`UPDATE runs r SET waits_for_workspace = true WHERE id = ${run.id} AND ${MUST_WAIT}`;
    if (held > 0) return null;
    await tx.workspace.update({ where: { id: workspace.id }, data: { usedAt: await databaseNow(tx) } });
  }
  if (run.approval && bindsWorkspace(run.approval.preview, run.approval.rule)) return run;
  await tx.run.updateMany({ where: { id: run.id }, data: bindingTo(workspace) });
  return { ...run, ...bindingTo(workspace) };
}

/** Passes a finished run's turn on. If this is missed, the job `workspaces.queueHeld` does it. */
export async function startNextInWorkspace({ workspaceId }: Pick<StoredRun, "workspaceId">): Promise<void> {
  if (workspaceId) await database().$transaction((tx) => releaseNextRun(tx, workspaceId));
}

export async function releaseNextRun(tx: Db, workspaceId: string): Promise<void> {
  // The lock makes sure that a run which is being held right now is seen.
  await lockWorkspace(tx, workspaceId);
  await tx.$executeRaw`
    UPDATE runs SET waits_for_workspace = false WHERE id IN (
      SELECT id FROM runs r WHERE workspace_id = ${workspaceId} AND status = 'queued' AND waits_for_workspace AND NOT ${MUST_WAIT}
      FOR NO KEY UPDATE SKIP LOCKED
    )`;
}
