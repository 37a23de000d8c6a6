import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { queueRun } from "../lifecycle/queue-run";
import { unsafeGetRun } from "../shared/stored-run";

/** A worker can die between taking a run from the queue and claiming it. */
export const requeueStrandedRuns = defineJob({
  name: "runs.requeueStranded",
  summary: phrase("Requeue runs that a worker took from the queue but never started."),
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT r.id FROM runs r WHERE r.status = 'queued' AND r.held_at_limit IS NULL AND NOT r.waits_for_workspace AND NOT EXISTS (
      SELECT FROM graphile_worker.jobs j WHERE j.key = r.id AND j.attempts < j.max_attempts
        AND (j.locked_at IS NULL OR j.locked_at > now() - interval '20 seconds')
    )`,
  handle: async ({ id }, { tx }) => queueRun(tx, await unsafeGetRun(tx, id)),
});
