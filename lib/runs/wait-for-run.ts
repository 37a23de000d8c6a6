import type { z } from "zod";

import type { Transaction } from "@/lib/infra/database";
import { watchRun } from "@/lib/infra/run-signals";
import { number } from "@/lib/kernel/inputs";

import { type runView, toRunView } from "./run-view";
import { isFinal, isInProgress, type RunStatus } from "./status";
import { unsafeGetRun } from "./stored-run";

const MAX_WAIT_SECONDS = 300;
/** A caller should hear at once that a person is needed, and most previews take a moment. */
const PREVIEW_PATIENCE_SECONDS = 5;

export const waitSeconds = number
  .min(0)
  .transform((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
  .default(0)
  .describe(`How long to wait for the run to end or to need approval, up to ${MAX_WAIT_SECONDS}`);

/** Waits until the run is final or needs a person. Says whether it waited, and so whether to read the run again. */
export async function waitForRun(
  db: Transaction,
  { id, status }: { id: string; status: RunStatus },
  seconds: number,
  throughApproval = false,
): Promise<boolean> {
  const isOver = (current: RunStatus) => (throughApproval ? isFinal(current) : !isInProgress(current));
  if (seconds === 0 || isOver(status)) return false;
  await watchRun(id, seconds, async () => {
    const run = await db.run.findUniqueOrThrow({ where: { id }, select: { status: true } });
    return isOver(run.status);
  });
  return true;
}

/** What a request for a run answers, once it has waited as long as it asked to. */
export async function settleRun(db: Transaction, run: z.input<typeof runView>, seconds: number) {
  const patience = Math.max(seconds, run.previewing ? PREVIEW_PATIENCE_SECONDS : 0);
  return (await waitForRun(db, run, patience)) ? toRunView(await unsafeGetRun(db, run.id)) : run;
}
