// Nothing here waits for a lock. A run or blob that is in use is left for a later pass.

import { incompletePreview } from "@/lib/features/approvals/shared/approval-rule";
import { Prisma, type Db } from "@/lib/platform/database/database";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { blobsUsedOnlyBy, dueOrigins, NOT_USED_OUTSIDE_RUNS } from "./due";

const ORIGINS_PER_PASS = 100;
const PRUNED = msg("text_pruned", "This text was deleted after the retention period.");
const PRUNED_JSON = writeMessage(PRUNED);

/** The row's error without its text, or null if it has no error. */
const PRUNED_ERROR = Prisma.sql`
  '{"code":"' || error_code || ${`","message":${PRUNED_JSON},"advice":""}`}`;

export async function pruneRuns(tx: Db, cutoff: Date): Promise<{ runs: number; files: number }> {
  const ids = await lockDueRuns(tx, cutoff);
  const hashes = ids.length > 0 && (await lockBlobsOf(tx, ids));
  if (!hashes) return { runs: 0, files: 0 };

  await tx.$executeRaw`
    UPDATE runs SET pruned_at = now(), input = '{}', adjustments = '[]', result = NULL, log = '', notices = '{}',
      reason = NULL, error = ${PRUNED_ERROR}
    WHERE id = ANY(${ids})`;
  await tx.$executeRaw`
    UPDATE chain_steps SET problem = ${PRUNED_ERROR} WHERE chain_id = ANY(${ids}) AND problem IS NOT NULL`;
  // An effect's capability and target stay, as they do in the audit log.
  await tx.$executeRaw`
    UPDATE effects SET action = NULL, detail = NULL, fields = NULL,
      error = CASE WHEN error IS NOT NULL THEN ${PRUNED_JSON} END,
      refusals = (SELECT coalesce(jsonb_object_agg(address, ${PRUNED_JSON}::text::jsonb), '{}') FROM jsonb_object_keys(refusals) AS address)
    WHERE run_id = ANY(${ids})`;
  const where = { runId: { in: ids } };
  await tx.refusedCall.updateMany({ where, data: { action: null, reason: PRUNED_JSON } });
  await tx.approval.updateMany({
    where,
    data: { summary: null, outside: null, preview: JSON.stringify(incompletePreview(PRUNED)) },
  });
  await tx.state.deleteMany({ where: { id: { in: ids } } });
  await tx.journal.deleteMany({ where });
  await tx.ruleUse.deleteMany({ where });
  await tx.runFile.deleteMany({ where });
  // What these runs were approved to start with is no longer needed. A workspace that is in use is cleaned up later anyway.
  await tx.$executeRaw`
    UPDATE workspaces SET needs_cleanup = true WHERE id IN (
      SELECT id FROM workspaces WHERE id IN (SELECT workspace_id FROM runs WHERE id = ANY(${ids})) FOR NO KEY UPDATE SKIP LOCKED)`;
  return { runs: ids.length, files: await deleteUnusedBlobs(tx, hashes) };
}

/** For locked blobs. Each is checked again, since it may have gained a user after it was found and before it was locked. */
export function deleteUnusedBlobs(tx: Db, hashes: string[]): Promise<number> {
  return tx.$executeRaw`
    DELETE FROM blobs b WHERE hash = ANY(${hashes})
      AND NOT EXISTS (SELECT FROM run_files WHERE hash = b.hash) AND ${NOT_USED_OUTSIDE_RUNS}`;
}

/** Locks all the runs of an origin, or none. A resume locks its chain first, so it is either seen here or finds it pruned. */
async function lockDueRuns(tx: Db, cutoff: Date): Promise<string[]> {
  const locked = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM runs WHERE origin_id IN (SELECT id FROM ${dueOrigins(cutoff)} ORDER BY finished_at LIMIT ${ORIGINS_PER_PASS})
    FOR NO KEY UPDATE SKIP LOCKED`;
  const ids = locked.map(({ id }) => id);
  const whole = await tx.$queryRaw<{ id: string }[]>`
    SELECT id FROM runs l WHERE id = ANY(${ids})
      AND NOT EXISTS (SELECT FROM runs r WHERE r.origin_id = l.origin_id AND r.id <> ALL(${ids}))`;
  return whole.map(({ id }) => id);
}

/** Null if another transaction has locked one of the blobs, since it may be about to use that blob. */
async function lockBlobsOf(tx: Db, runIds: string[]): Promise<string[] | null> {
  const found = await tx.$queryRaw<{ hash: string }[]>`
    SELECT hash FROM ${blobsUsedOnlyBy(Prisma.sql`SELECT unnest(${runIds}::text[])`)}`;
  const hashes = found.map(({ hash }) => hash);
  const locked = await tx.$executeRaw`SELECT FROM blobs WHERE hash = ANY(${hashes}) FOR UPDATE SKIP LOCKED`;
  return locked === hashes.length ? hashes : null;
}
