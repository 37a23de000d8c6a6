import { setMaxListeners } from "node:events";
import os from "node:os";

import { inspectMachine } from "@/lib/engine/sandbox/inspect-machine";
import { startWarmPool } from "@/lib/engine/sandbox/jail/warm-pool";
import * as jobs from "@/lib/features/jobs";
import { releaseIdleCatalog } from "@/lib/features/registry/shared/catalog";
import { Dispatcher } from "@/lib/features/runs/execution/dispatcher";
import { recordHeartbeat, removeWorker } from "@/lib/features/system/shared/workers";
import { database } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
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
  // One run's or job's stray failure must not end all the others.
  process.on("unhandledRejection", (error) => logFault(error, { source: "worker" }));
  const { model, workerRuns, workerMemoryMb } = readSettings();
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  const dispatcher = new Dispatcher({
    limits: {
      runs: workerRuns,
      // Even a busy run waits now and then, so there are more of them than cores.
      busyRuns: Math.max(4, 2 * os.availableParallelism()),
      memoryBytes: workerMemoryMb ? workerMemoryMb * 2 ** 20 : memory / 2,
    },
    lacks: [...obstacles.map(({ language }) => language), ...(model ? [] : ["llm.chat"])],
    shutdown: drained.signal,
  });

  const background = Promise.all([
    dispatcher.runUntil(stopping.signal),
    // The heartbeat is not a job, so that busy jobs can't make a live worker look dead.
    repeatUntil(stopping.signal, () => recordHeartbeat(database(), id, machine)),
    repeatUntil(stopping.signal, async () => releaseIdleCatalog()),
    readSettings().testsPrograms ? watchPrograms(id, machine, stopping.signal) : Promise.resolve(),
    runJobsUntil(stopping.signal, Object.values(jobs)),
  ]);

  return async () => {
    stopping.abort();
    // Runs that don't finish in time are handed back to the queue.
    const timeout = setTimeout(() => drained.abort(), readSettings().drainSeconds * 1000);
    await background;
    clearTimeout(timeout);
    await closeWarmPool();
    await removeWorker(database(), id);
  };
}
