// A run whose skill is at its concurrency limit is held: it stays queued without a turn, so no worker takes it.

import type { Manifest } from "@/lib/engine/bundle/manifest/manifest";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database, takeLock, Prisma, type Db } from "@/lib/platform/database/database";
import { reservedOf, withReservation } from "@/lib/platform/database/reservations";
import { logFault } from "@/lib/platform/log";

import type { StoredRun } from "../shared/stored-run";

/** A run that is only waiting for its fallback is not counted, or the two could deadlock. */
export const runningOf = (skillId: Prisma.Sql) => Prisma.sql`(
  SELECT count(*) + ${reservedOf(Prisma.sql`'concurrency ' || ${skillId}`)} FROM runs r
  WHERE r.skill_id = ${skillId} AND r.status = 'running' AND NOT EXISTS (SELECT FROM runs WHERE parent_id = r.id))`;

/** Holds a locked run if its skill is at this version's limit, counting all versions and all workers. */
export async function holdIfAtLimit(tx: Db, { id, skillId, version }: StoredRun): Promise<boolean> {
  const { concurrency } = manifestOf(version);
  if (!concurrency) return false;
  await takeLock(tx, `concurrency ${skillId}`);
  const held = await tx.$executeRaw`
    UPDATE runs SET held_at_limit = ${concurrency} WHERE id = ${id} AND ${runningOf(Prisma.sql`${skillId}`)} >= ${concurrency}`;
  return held > 0;
}

/** Gives a finished run's slot to the oldest held run. If this is missed, the recovery job does it. */
export async function startNextHeldRun({ skillId, version }: StoredRun): Promise<void> {
  if (manifestOf(version).concurrency) await passOnSlot(skillId);
}

/** For code that runs with no stored run, such as a test case. It waits for a slot, and counts as one of the skill's runs. */
export async function withConcurrencySlot<Result>(
  skillId: string,
  { manifest: { concurrency }, signal }: { manifest: Manifest; signal: AbortSignal },
  work: () => Promise<Result>,
): Promise<Result> {
  async function hasRoom(tx: Db): Promise<boolean> {
    const [{ running }] = await tx.$queryRaw<[{ running: number }]>`
      SELECT ${runningOf(Prisma.sql`${skillId}`)} AS running`;
    return running < (concurrency ?? Infinity);
  }
  try {
    return await withReservation({ subject: `concurrency ${skillId}`, amount: 1, hasRoom, signal }, work);
  } finally {
    if (concurrency) await passOnSlot(skillId).catch(logFault);
  }
}

async function passOnSlot(skillId: string): Promise<void> {
  await database().$transaction(async (tx) => {
    // The lock makes sure that a run which is being held right now is seen.
    await takeLock(tx, `concurrency ${skillId}`);
    await releaseHeldRuns(tx, skillId);
  });
}

/** Queues the held runs that now fit within their limits, oldest first. */
export async function releaseHeldRuns(tx: Db, skillId: string): Promise<void> {
  await tx.$executeRaw`
    WITH limited AS MATERIALIZED (
      SELECT skill_id, ${runningOf(Prisma.sql`held.skill_id`)} AS running FROM runs held
      WHERE status = 'queued' AND held_at_limit IS NOT NULL AND skill_id = ${skillId} GROUP BY skill_id
    ), queued AS (
      SELECT id, held_at_limit, running + row_number() OVER (PARTITION BY skill_id ORDER BY number) AS place
      FROM runs JOIN limited USING (skill_id) WHERE status = 'queued'
    )
    UPDATE runs SET held_at_limit = NULL WHERE id IN (
      SELECT id FROM runs WHERE status = 'queued' AND id IN (SELECT id FROM queued WHERE place <= held_at_limit)
      FOR NO KEY UPDATE SKIP LOCKED
    )`;
}
