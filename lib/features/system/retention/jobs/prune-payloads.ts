import { countUsage } from "@/lib/features/insights/usage/shared/count-usage";
import { deleteTextVectors } from "@/lib/features/routing/shared/text-vectors";
import { taskStateId } from "@/lib/features/runs/tasks/shared/stored-state";
import type { Db } from "@/lib/platform/database/database";
import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import {
  dueEvaluationAnswers,
  dueFeedback,
  dueNotifications,
  dueRoutes,
  dueStandingApprovals,
  dueTasks,
  dueTryouts,
} from "../internal/due";
import { cutoffOf, lockPeriod, readPeriod } from "../internal/period";
import { pruneRuns } from "../internal/prune-runs";

const ROWS_PER_PASS = 1000;
/** Fewer, because each holds its files. */
const TRYOUTS_PER_PASS = 50;

/** Works in passes, so that each transaction is short. */
export const prunePayloads = defineJob({
  name: "retention.prune",
  summary: phrase("Delete inputs, results and other data that are older than the retention period."),
  everySeconds: 60,
  due: async (db) => dueIf((await readPeriod(db)) !== null),
  // Nothing may be deleted before the daily metrics have counted it.
  prepare: (_, { withConnection }) => withConnection(countUsage),
  async handle(_, { tx }) {
    const days = await lockPeriod(tx);
    if (days === null) return;
    const cutoff = await cutoffOf(tx, days);
    const removed = {
      // First, because deleting a route may wait for a run's lock, and holding other runs' locks then could deadlock.
      routes: await pruneRoutes(tx, cutoff),
      ...(await pruneRuns(tx, cutoff)),
      tasks: await pruneTasks(tx, cutoff),
      tryouts: await tx.$executeRaw`
      DELETE FROM tryouts WHERE id IN (SELECT id FROM ${dueTryouts(cutoff)} LIMIT ${TRYOUTS_PER_PASS} FOR UPDATE SKIP LOCKED)`,
      evaluationAnswers: await tx.$executeRaw`
      UPDATE evaluation_answers SET content = NULL
      WHERE ctid IN (SELECT ctid FROM ${dueEvaluationAnswers(cutoff)} LIMIT ${ROWS_PER_PASS} FOR UPDATE SKIP LOCKED)`,
      notifications: await tx.$executeRaw`
      UPDATE notifications SET body = NULL
      WHERE id IN (SELECT id FROM ${dueNotifications(cutoff)} LIMIT ${ROWS_PER_PASS} FOR NO KEY UPDATE SKIP LOCKED)`,
      feedbackComments: await tx.$executeRaw`
      UPDATE feedback SET comment = NULL WHERE (version_id, user_id) IN (
        SELECT version_id, user_id FROM ${dueFeedback(cutoff)} LIMIT ${ROWS_PER_PASS} FOR NO KEY UPDATE SKIP LOCKED)`,
      standingApprovals: await tx.$executeRaw`
      UPDATE standing_approvals SET covered = '[]'
      WHERE id IN (SELECT id FROM ${dueStandingApprovals(cutoff)} LIMIT ${ROWS_PER_PASS})`,
    };
    if (!Object.values(removed).some(Boolean)) return;
    const after = { days, olderThan: cutoff.toISOString(), ...removed };
    return { audit: { action: "retention.prune", target: "retention", after }, hasMore: true };
  },
});

async function pruneRoutes(tx: Db, cutoff: Date): Promise<number> {
  const routes = await tx.$queryRaw<{ request: string }[]>`
    DELETE FROM routes WHERE id IN (SELECT id FROM ${dueRoutes(cutoff)} LIMIT ${ROWS_PER_PASS} FOR UPDATE SKIP LOCKED)
    RETURNING request`;
  await deleteTextVectors(
    tx,
    routes.map(({ request }) => request),
  );
  return routes.length;
}

/** A task is pruned only after its runs, so that no chain can be resumed with an emptied task state. */
async function pruneTasks(tx: Db, cutoff: Date): Promise<number> {
  const tasks = await tx.$queryRaw<{ requesterId: string; id: string }[]>`
    UPDATE tasks SET note = NULL, pruned_at = now() WHERE (requester_id, id) IN (
      SELECT requester_id, id FROM ${dueTasks(cutoff)}
        AND NOT EXISTS (SELECT FROM runs r WHERE r.requester_id = t.requester_id AND r.task_id = t.id AND r.pruned_at IS NULL)
      LIMIT ${ROWS_PER_PASS} FOR UPDATE SKIP LOCKED
    ) RETURNING requester_id AS "requesterId", id`;
  const states = tasks.map(({ requesterId, id }) => taskStateId(requesterId, id));
  await tx.state.deleteMany({ where: { id: { in: states } } });
  return tasks.length;
}
