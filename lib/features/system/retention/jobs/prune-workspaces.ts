import {
  applyChange,
  lockWorkspace,
  planChange,
} from "@/lib/features/runs/workspaces/shared/workspace-files";
import { type Db, databaseNow, Prisma } from "@/lib/platform/database/database";
import { defineJob, type JobAudit, type JobItem } from "@/lib/platform/jobs/job";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";

import { cutoffOf, lockPeriod, readPeriod } from "../internal/period";
import { deleteUnusedBlobs } from "../internal/prune-runs";

const UNFINISHED = Prisma.sql`r.status IN ('waiting_approval', 'queued', 'running')`;
const HAS_UNFINISHED_RUN = Prisma.sql`EXISTS (SELECT FROM runs r WHERE r.workspace_id = w.id AND ${UNFINISHED})`;
/** An open copy needs its removed files, to tell what its chain has deleted. */
const IS_NO_OPEN_COPY = Prisma.sql`(w.source_id IS NULL OR w.is_closed)`;

async function isIdle(db: Db, periodDays: number | null): Promise<Prisma.Sql> {
  const cutoff = await cutoffOf(db, Math.min(periodDays ?? Infinity, LIMITS.workspaceIdleDays));
  return Prisma.sql`(w.used_at < ${cutoff} AND NOT ${HAS_UNFINISHED_RUN})`;
}

/** Each item is a workspace. */
export const pruneWorkspaces = defineJob({
  name: "workspaces.prune",
  summary: phrase(
    "Empty workspaces that are no longer used, and delete files that were replaced or removed.",
  ),
  everySeconds: 60,
  due: async (db) => db.$queryRaw<JobItem[]>`
    SELECT id FROM workspaces w WHERE ${IS_NO_OPEN_COPY} AND (needs_cleanup OR ${await isIdle(db, await readPeriod(db))})`,
  async handle({ id }, { tx }) {
    // Also keeps this apart from the pruning of runs, or each could leave a shared blob for the other to delete.
    const days = await lockPeriod(tx);
    // Skipped while a run is being bound to it.
    if (!(await tx.$executeRaw`SELECT FROM workspaces WHERE id = ${id} FOR UPDATE SKIP LOCKED`)) return;
    const idle =
      await tx.$executeRaw`SELECT FROM workspaces w WHERE id = ${id} AND ${await isIdle(tx, days)}`;
    const audit = idle > 0 ? await emptyIdleWorkspace(tx, id) : [];
    await deleteOldFiles(tx, id);
    return { audit };
  },
});

async function emptyIdleWorkspace(tx: Db, id: string): Promise<JobAudit[]> {
  const workspace = await lockWorkspace(tx, id);
  const change = await planChange(tx, workspace, [], "all");
  await applyChange(tx, change);
  const deleted = change.dropped.length;
  await tx.workspace.update({
    where: { id },
    data: { usedAt: null, ...(deleted > 0 && { prunedAt: await databaseNow(tx) }) },
  });
  const { taskId: target, namespace } = workspace;
  return deleted > 0 ? [{ action: "workspaces.prune", target, namespace, after: { deleted } }] : [];
}

/** A revision is kept for a run that has yet to end, and as the record of what was approved until that run is pruned. */
async function deleteOldFiles(tx: Db, id: string): Promise<void> {
  const old = await tx.$queryRaw<{ id: bigint; hash: string }[]>`
    WITH needed AS MATERIALIZED (
      SELECT DISTINCT workspace_revision AS revision FROM runs r WHERE workspace_id = ${id} AND pruned_at IS NULL
        AND (${UNFINISHED} OR EXISTS (SELECT FROM approvals WHERE run_id = r.id))
    )
    SELECT id, hash FROM workspace_files WHERE workspace_id = ${id} AND removed_in IS NOT NULL
      AND NOT EXISTS (SELECT FROM needed WHERE revision >= added_in AND revision < removed_in)`;
  // A blob that is in use is left for a later pass. Its holder may want another of these next, so waiting could deadlock.
  const locked = await tx.$queryRaw<{ hash: string }[]>`
    SELECT hash FROM blobs WHERE hash = ANY(${old.map(({ hash }) => hash)}) FOR UPDATE SKIP LOCKED`;
  const hashes = locked.map(({ hash }) => hash);
  const deleted = await tx.$executeRaw`
    DELETE FROM workspace_files WHERE id = ANY(${old.map((file) => file.id)}::bigint[]) AND hash = ANY(${hashes})`;
  await deleteUnusedBlobs(tx, hashes);
  await tx.$executeRaw`
    UPDATE workspaces w SET needs_cleanup = ${deleted < old.length} OR ${HAS_UNFINISHED_RUN} WHERE id = ${id}`;
}
