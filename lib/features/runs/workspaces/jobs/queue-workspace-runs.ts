import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { MUST_WAIT, releaseNextRun } from "../shared/turns";

/** A run that ends normally passes its turn on itself. Each item is a workspace. */
export const queueWorkspaceRuns = defineJob({
  name: "workspaces.queueHeld",
  summary: phrase("Queue runs that are waiting for their workspace, once it is free."),
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT DISTINCT workspace_id AS id FROM runs r WHERE status = 'queued' AND waits_for_workspace AND NOT ${MUST_WAIT}`,
  handle: ({ id }, { tx }) => releaseNextRun(tx, id),
});
