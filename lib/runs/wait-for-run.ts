import type { Transaction } from "@/lib/infra/database";
import { watchRun } from "@/lib/infra/run-signals";
import { number } from "@/lib/kernel/inputs";

import { isInProgress, type RunStatus } from "./status";

const MAX_WAIT_SECONDS = 300;

export const waitSeconds = number
  .min(0)
  .transform((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
  .default(0);

/** Waits until the run is final or needs a person. Says whether it waited, and so whether to read the run again. */
export async function waitForRun(
  db: Transaction,
  { id, status }: { id: string; status: RunStatus },
  seconds: number,
): Promise<boolean> {
  if (seconds === 0 || !isInProgress(status)) return false;
  await watchRun(id, seconds, async () => {
    const run = await db.run.findUniqueOrThrow({ where: { id }, select: { status: true } });
    return !isInProgress(run.status);
  });
  return true;
}
