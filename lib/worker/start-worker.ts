import { setMaxListeners } from "node:events";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

import { run } from "graphile-worker";

import { newId } from "@/lib/base/ids";
import { log, logFault } from "@/lib/base/log";
import { database } from "@/lib/infra/database";
import type { Jobs } from "@/lib/infra/queue";
import { queueLogger } from "@/lib/infra/queue-logger";
import { flagCanaries } from "@/lib/insights/flag-canaries";
import { executeRun } from "@/lib/runs/execute-run";
import { expireApprovals } from "@/lib/runs/expire-approvals";
import { recoverRuns } from "@/lib/runs/recover-runs";
import { announceWorker, retireWorker } from "@/lib/runs/workers";
import { testSandbox } from "@/lib/sandbox/self-test";
import { syncDueSources } from "@/lib/sources/sync-sources";

const UPKEEP_MS = 2000;
const DRAIN_MS = 5000;

/** Takes runs from the queue until the function that it returns is called. */
export async function startWorker(databaseUrl: string, dataFolder: string): Promise<() => Promise<void>> {
  const id = newId("wrk");
  const sandbox = await testSandbox(dataFolder);
  const obstacles = Object.entries(sandbox).flatMap(([language, obstacle]) =>
    obstacle ? [{ language, ...obstacle }] : [],
  );
  for (const { language, cause, remedy } of obstacles)
    log.warn(`This worker can't run ${language} skills. ${cause} ${remedy}`);
  await announceWorker(database(), id, sandbox);

  const [stopping, drained] = [new AbortController(), new AbortController()];
  setMaxListeners(0, drained.signal);
  const runner = await run({
    connectionString: databaseUrl,
    // Runs mostly wait, so there are more of them than cores.
    concurrency: Math.min(Math.max(4, 2 * os.availableParallelism()), 10),
    maxPoolSize: 10,
    noHandleSignals: true,
    logger: queueLogger,
    forbiddenFlags: obstacles.map(({ language }) => language),
    parsedCronItems: [],
    taskList: {
      execute_run: (payload) => executeRun((payload as Jobs["execute_run"]).runId, drained.signal),
    },
  });

  const repeat = async (...chores: (() => Promise<unknown>)[]) => {
    do {
      for (const chore of chores) await chore().catch((error: unknown) => logFault(error));
    } while (await sleep(UPKEEP_MS, true, { signal: stopping.signal }).catch(() => false));
  };
  // A sync can take minutes, so it has a loop of its own.
  const upkeep = Promise.all([
    repeat(() => announceWorker(database(), id, sandbox), expireApprovals, recoverRuns, flagCanaries),
    repeat(() => syncDueSources(stopping.signal)),
  ]);

  return async () => {
    stopping.abort();
    // Runs get a moment to finish. Those that don't are handed back to the queue.
    const patience = setTimeout(() => drained.abort(), DRAIN_MS);
    await Promise.all([runner.stop(), upkeep]);
    clearTimeout(patience);
    await retireWorker(database(), id);
  };
}
