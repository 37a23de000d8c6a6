// What is old enough to prune, as SQL to follow FROM. The preview counts these rows, and a pass takes some of them.

import { Prisma } from "@/lib/platform/database/database";

const isRecent = (cutoff: Date) => Prisma.sql`(r.finished_at IS NULL OR r.finished_at >= ${cutoff})`;

/** A run is pruned together with its steps, fallbacks and resumes, once all are old, since each may read the others. */
export const dueOrigins = (cutoff: Date) => Prisma.sql`
  runs o WHERE o.id = o.origin_id AND o.pruned_at IS NULL AND o.finished_at < ${cutoff}
    AND NOT EXISTS (SELECT FROM runs r WHERE r.origin_id = o.id AND ${isRecent(cutoff)})`;

export const dueTasks = (cutoff: Date) => Prisma.sql`
  tasks t WHERE (t.pruned_at IS NULL OR t.pruned_at < t.updated_at) AND t.updated_at < ${cutoff}
    AND NOT EXISTS (SELECT FROM runs r WHERE r.requester_id = t.requester_id AND r.task_id = t.id AND ${isRecent(cutoff)})`;

export const dueRoutes = (cutoff: Date) => Prisma.sql`routes WHERE at < ${cutoff}`;

export const dueTryouts = (cutoff: Date) => Prisma.sql`tryouts WHERE updated_at < ${cutoff}`;

/** Their scores are kept. */
export const dueEvaluationAnswers = (cutoff: Date) => Prisma.sql`
  evaluation_answers WHERE content IS NOT NULL
    AND evaluation_id IN (SELECT id FROM evaluations WHERE status <> 'running' AND created_at < ${cutoff})`;

export const dueNotifications = (cutoff: Date) =>
  Prisma.sql`notifications WHERE body IS NOT NULL AND created_at < ${cutoff}`;

export const dueFeedback = (cutoff: Date) =>
  Prisma.sql`feedback WHERE comment IS NOT NULL AND at < ${cutoff}`;

/** A standing approval holds the effects of the dry run that it was granted for. */
export const dueStandingApprovals = (cutoff: Date) =>
  Prisma.sql`standing_approvals WHERE covered <> '[]' AND revoked_at < ${cutoff}`;

/** The blobs that only the runs selected by `runIds` use. */
export const blobsUsedOnlyBy = (runIds: Prisma.Sql) => Prisma.sql`
  blobs b WHERE b.hash IN (
    SELECT hash FROM (SELECT hash, count(*) AS held FROM run_files WHERE run_id IN (${runIds}) GROUP BY hash) AS own
    WHERE NOT EXISTS (SELECT FROM run_files f WHERE f.hash = own.hash OFFSET own.held)
  ) AND ${NOT_USED_OUTSIDE_RUNS}`;

export const NOT_USED_OUTSIDE_RUNS = Prisma.sql`
  NOT EXISTS (SELECT FROM version_files WHERE hash = b.hash) AND NOT EXISTS (SELECT FROM shared_archives WHERE hash = b.hash)
  AND NOT EXISTS (SELECT FROM workspace_files WHERE hash = b.hash) AND NOT EXISTS (SELECT FROM uploads WHERE hash = b.hash)`;
