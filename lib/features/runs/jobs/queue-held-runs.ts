import { Prisma } from "@/lib/platform/database/database";
import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { releaseHeldRuns, runningOf } from "../execution/concurrency";

/** A run that ends normally frees its place itself. Each item is a skill. */
export const queueHeldRuns = defineJob({
  name: "runs.queueHeld",
  summary: phrase("Queue runs that were held at their skill's concurrency limit, once a slot is free."),
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT skill_id AS id FROM runs held WHERE status = 'queued' AND held_at_limit IS NOT NULL
    GROUP BY skill_id HAVING max(held_at_limit) > ${runningOf(Prisma.sql`held.skill_id`)}`,
  handle: ({ id }, { tx }) => releaseHeldRuns(tx, id),
});
