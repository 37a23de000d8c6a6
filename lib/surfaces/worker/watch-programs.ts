import { setTimeout as sleep } from "node:timers/promises";

import { INTERPRETER_NAMES } from "@/lib/engine/sandbox/interpreters";
import type { Machine } from "@/lib/engine/sandbox/machine";
import { checkTools, findStartObstacle } from "@/lib/engine/sandbox/tools/check-tools";
import { DOCUMENT_TOOLS } from "@/lib/engine/sandbox/tools/document-tools";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { recordMachine } from "@/lib/features/system/shared/workers";
import { database, databaseNow } from "@/lib/platform/database/database";
import { repeatUntil } from "@/lib/platform/jobs/run-jobs";
import { verbatim } from "@/lib/platform/messages/message";

/** Lets a worker take up the queue first. */
const DELAY_MS = 5000;
const EVERY_SECONDS = 10;
/** A version is committed some time after its `publishedAt`. */
const OVERLAP_MS = 600_000;

/**
 * Returns a function that tries in the jail each program that a version has newly required, and withdraws those that
 * don't start. Its first call also tests the document tools. It updates `machine` in place, for the heartbeat.
 */
export function programChecker(id: string, machine: Machine, signal: AbortSignal): () => Promise<void> {
  const tried = new Set([
    ...Object.keys(INTERPRETER_NAMES),
    ...DOCUMENT_TOOLS.flatMap(({ programs }) => programs),
  ]);
  let [hasCheckedTools, isRecorded] = [false, true];
  let since = new Date(0);
  return async () => {
    if (!hasCheckedTools) {
      Object.assign(machine, await checkTools(machine, signal));
      [hasCheckedTools, isRecorded] = [true, false];
    }
    const now = await databaseNow(database());
    const versions = await database().version.findMany({
      where: { publishedAt: { gt: since }, manifest: { contains: '"programs":["' } },
      select: { id: true, manifest: true },
    });
    for (const name of new Set(versions.flatMap((version) => manifestOf(version).needs.programs))) {
      if (tried.has(name) || !machine.programs.includes(name)) continue;
      const obstacle = await findStartObstacle(name, signal);
      tried.add(name);
      if (!obstacle) continue;
      machine.programs = machine.programs.filter((each) => each !== name);
      machine.tools.push({ name: verbatim(name), works: false, detail: obstacle });
      isRecorded = false;
    }
    since = new Date(now.getTime() - OVERLAP_MS);
    if (!isRecorded) await recordMachine(database(), id, machine);
    isRecorded = true;
  };
}

export async function watchPrograms(id: string, machine: Machine, signal: AbortSignal): Promise<void> {
  if (machine.sandbox.shell || !(await sleep(DELAY_MS, true, { signal }).catch(() => false))) return;
  const check = programChecker(id, machine, signal);
  const ignoreStop = (error: unknown) => (signal.aborted ? undefined : Promise.reject(error));
  await repeatUntil(signal, () => check().catch(ignoreStop), EVERY_SECONDS);
}
