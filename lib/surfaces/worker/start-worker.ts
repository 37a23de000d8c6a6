import { setMaxListeners } from "node:events";
import os from "node:os";

import { run } from "graphile-worker";

import { inspectMachine } from "@/lib/engine/sandbox/inspect-machine";
import { startWarmPool } from "@/lib/engine/sandbox/jail/warm-pool";
import * as jobs from "@/lib/features/jobs";
import { executeRun } from "@/lib/features/runs/execution/execute-run";
import { recordHeartbeat, removeWorker } from "@/lib/features/system/shared/workers";
import { database, databasePool } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import { queueLogger } from "@/lib/platform/jobs/queue-logger";
import { repeatUntil, runJobsUntil } from "@/lib/platform/jobs/run-jobs";
import { log, logFault } from "@/lib/platform/log";
import { sentences } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";
import { readSettings } from "@/lib/platform/settings/settings";

import { watchPrograms } from "./watch-programs";

/** Executes queued runs and background jobs, until the function that it returns is called. */
export async function startWorker(dataFolder: string): Promise<() => Promise<void>> {
  const id = newId("wrk");
  const machine = await inspectMachine(dataFolder);
  const obstacles = Object.entries(machine.sandbox).flatMap(([language, obstacle]) =>
    obstacle ? [{ language, ...obstacle }] : [],
  );
  for (const { language, cause, remedy } of obstacles)
    log.warn(`This worker can't run ${language} skills. ${inEnglish(sentences(cause, remedy))}`);
  for (const { detail } of machine.tools) log.warn(inEnglish(detail));
  await recordHeartbeat(database(), id, machine);

  const closeWarmPool = startWarmPool();
  const [stopping, drained] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stopping.signal, drained.signal);
  // graphile-worker doesn't await marking a queue entry as done, so losing Postgres just then would end the process.
  // The entry stays locked, which is harmless: recovery relies on the runs' own leases.
  process.on("unhandledRejection", (error) => logFault(error, { source: "worker" }));
  const runner = await run({
    pgPool: databasePool(),
    // Runs mostly wait, so there are more of them than cores.
    concurrency: Math.min(Math.max(4, 2 * os.availableParallelism()), 10),
    noHandleSignals: true,
    logger: queueLogger,
    forbiddenFlags: [
      ...obstacles.map(({ language }) => language),
      ...(readSettings().model ? [] : ["llm.chat"]),
    ],
    parsedCronItems: [],
    taskList: {
      execute_run: (payload) => executeRun((payload as { runId: string }).runId, drained.signal),
    },
  });

  const background = Promise.all([
    // The heartbeat is not a job, so that busy jobs can't make a live worker look dead.
    repeatUntil(stopping.signal, () => recordHeartbeat(database(), id, machine)),
    readSettings().testsPrograms ? watchPrograms(id, machine, stopping.signal) : Promise.resolve(),
    runJobsUntil(stopping.signal, Object.values(jobs)),
  ]);

  return async () => {
    stopping.abort();
    // Runs that don't finish in time are handed back to the queue.
    const timeout = setTimeout(() => drained.abort(), readSettings().drainSeconds * 1000);
    await Promise.all([runner.stop(), background]);
    clearTimeout(timeout);
    await closeWarmPool();
    await removeWorker(database(), id);
  };
}
