import { setTimeout as sleep } from "node:timers/promises";

import pLimit from "p-limit";

import { databasePool } from "@/lib/platform/database/database";
import { logFault } from "@/lib/platform/log";

import { JobRunner } from "./internal/job-runner";
import { JobStatuses } from "./internal/job-statuses";
import type { Job } from "./job";

/** The rest of the connection pool is kept for runs and the heartbeat. */
const SHARE_OF_POOL = 0.4;

/** Runs each job on a timer of its own. Resolves once `signal` is aborted and the work in hand has ended. */
export async function runJobsUntil(signal: AbortSignal, jobs: Job[]): Promise<void> {
  const connections = pLimit(Math.ceil(databasePool().options.max * SHARE_OF_POOL));
  const statuses = new JobStatuses(jobs);
  const loops = jobs.map(async (job) => {
    const runner = new JobRunner(job, {
      signal,
      connections,
      onSuccess: () => statuses.recordSuccess(job),
      onError: (error, item) => statuses.recordError(job, error, item),
    });
    await repeatUntil(signal, () => runner.startDueItems(), job.everySeconds);
    await runner.waitForItems();
  });
  await Promise.all([...loops, repeatUntil(signal, () => statuses.saveIfDue())]);
}

/** For tests, the demo, and a job that needs another's result: does all that is due now, as a worker would. Throws the first error after the last item. */
export async function runJob(job: Job, signal = new AbortController().signal): Promise<void> {
  const errors: unknown[] = [];
  const onError = (error: unknown) => void errors.push(error);
  const runner = new JobRunner(job, { signal, connections: pLimit(1), onSuccess: () => {}, onError });
  await runner.startDueItems();
  await runner.waitForItems();
  if (errors.length > 0) throw errors[0];
}

/** Calls `work` now, and again `seconds` after each call ends. A failure is logged. */
export async function repeatUntil(
  signal: AbortSignal,
  work: () => Promise<void>,
  seconds = 2,
): Promise<void> {
  do await work().catch((error: unknown) => logFault(error));
  while (await sleep(seconds * 1000, true, { signal }).catch(() => false));
}
