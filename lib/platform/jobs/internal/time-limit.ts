import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { JobError } from "@/lib/platform/jobs/job";
import { msg } from "@/lib/platform/messages/message";

const TIMED_OUT = msg("job_timed_out", "The job timed out.");

/** Stops waiting for `work` after `timeoutMs`, or `graceMs` after `stop` is aborted. The work itself can't be killed. */
export async function withTimeLimit<Result>(
  work: Promise<Result>,
  { stop, graceMs, timeoutMs }: { stop: AbortSignal; graceMs: number; timeoutMs?: number },
): Promise<Result> {
  const done = new AbortController();
  const wait = (ms: number) => sleep(ms, null, { signal: done.signal });
  const stopped = stop.aborted ? Promise.resolve() : once(stop, "abort", { signal: done.signal });
  const limit = Promise.race([stopped.then(() => wait(graceMs)), ...(timeoutMs ? [wait(timeoutMs)] : [])]);
  try {
    return await Promise.race([work, limit.then(() => Promise.reject(new JobError(TIMED_OUT)))]);
  } finally {
    done.abort();
  }
}
