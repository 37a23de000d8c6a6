import { lockSubject, type Transaction } from "@/lib/infra/database";
import { manifestOf } from "@/lib/registry/versions";

import { queueRun } from "./queue-run";
import { type StoredRun, unsafeGetRun } from "./stored-run";

/** Whether the skill, in all its versions and on all workers, has fewer runs going than this version allows. */
export async function hasRoomFor(tx: Transaction, { skillId, version }: StoredRun): Promise<boolean> {
  const { concurrency } = manifestOf(version);
  if (!concurrency) return true;
  await lockSubject(tx, `concurrency ${skillId}`);
  // A run that only waits for its fallback is not counted, or the two could wait for each other.
  const [{ running }] = await tx.$queryRaw<[{ running: number }]>`
    SELECT count(*)::int AS running FROM runs r
    WHERE skill_id = ${skillId} AND status = 'running' AND NOT EXISTS (SELECT FROM runs WHERE parent_id = r.id)`;
  return running < concurrency;
}

/** Gives the place that a run has left to the one that has waited longest. Should this be missed, `recoverRuns` finds it. */
export async function passRoomOn(db: Transaction, { skillId, version }: StoredRun): Promise<void> {
  if (!manifestOf(version).concurrency) return;
  const next = await db.run.findFirst({
    where: { skillId, status: "queued" },
    orderBy: { number: "asc" },
    select: { id: true },
  });
  if (next) await queueRun(db, await unsafeGetRun(db, next.id));
}
