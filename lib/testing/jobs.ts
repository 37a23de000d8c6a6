import pg from "pg";
import { onTestFinished } from "vitest";

import { advanceStalledChains } from "@/lib/features/runs/jobs/advance-stalled-chains";
import { queueHeldRuns } from "@/lib/features/runs/jobs/queue-held-runs";
import { recoverRuns } from "@/lib/features/runs/jobs/recover-runs";
import { runJob } from "@/lib/platform/jobs/run-jobs";

import { databaseUrl, sql } from "./database";

/** Runs every job that recovers from the death of a process. */
export async function runRecoveryJobs(): Promise<void> {
  for (const job of [recoverRuns, advanceStalledChains, queueHeldRuns]) await runJob(job);
}

/** Runs `statement` in a transaction outside the pool. Its locks are held until the returned function is called. */
export async function holdLock(statement: string): Promise<() => Promise<void>> {
  const client = new pg.Client(databaseUrl());
  await client.connect();
  await client.query(`BEGIN; ${statement}`);
  onTestFinished(() => client.end());
  return () => client.end();
}

export async function waitingForLocks(): Promise<number> {
  return (
    await sql("SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
  ).length;
}
