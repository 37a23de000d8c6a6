// A chain doesn't occupy a worker. Whatever changes a step's status then advances the chain, under the chain's lock.

import { type Step, stepsByName } from "@/lib/engine/bundle/manifest/chain";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database, databaseNow, type Db } from "@/lib/platform/database/database";
import { asRefusal, type Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { logFault } from "@/lib/platform/log";

import { withdrawRequest } from "../lifecycle/cancel-runs";
import { isFinal, isInProgress } from "../lifecycle/status";
import { moveRun } from "../lifecycle/transitions";
import { loadRequester } from "../shared/requester";
import { type StoredRun, unsafeLockRun } from "../shared/stored-run";
import { lockWorkspace } from "../workspaces/shared/workspace-files";
import { endChain } from "./internal/end-chain";
import { skippedStep, startStep } from "./internal/start-step";
import { updateStepRecord, refreshStepRecords } from "./internal/step-records";
import type { LockedChain } from "./internal/template-scope";
import { isStepPending, statusOfStep } from "./progress";

/** Advances this run if it is a chain, and then each chain above it. It is safe to call more often than needed. */
export async function advanceChains(runId: string): Promise<void> {
  for (let id: string | null = runId; id;) {
    const current: string = id;
    id = await database().$transaction((tx) => advanceIfChain(tx, current));
  }
}

/** Returns the id of the chain that this run is a step of, if any. */
export async function advanceIfChain(tx: Db, id: string): Promise<string | null> {
  const run = await unsafeLockRun(tx, id);
  if (run.kind === "chain" && run.startedAt && !isFinal(run.status)) await advanceChain(tx, run);
  return run.trigger === "step" ? run.parentId : null;
}

/** Advances a step's chain before the caller is answered, so that their next read of the chain is up to date. */
export async function notifyParentChain<Run extends Pick<StoredRun, "stepId" | "parentId">>(
  run: Run,
): Promise<Run> {
  // The step's change has committed. If this fails, `advanceStalledChains` advances the chain.
  if (run.stepId)
    await advanceChains(run.parentId!).catch((error: unknown) => logFault(error, { run: run.parentId! }));
  return run;
}

async function advanceChain(tx: Db, run: StoredRun): Promise<void> {
  const { steps } = manifestOf(run.version).chain!;
  // Starting a step may lock the daily limits, and ending the chain locks the workspace. A claim takes the workspace first.
  if (run.workspaceId) await lockWorkspace(tx, run.workspaceId);
  const records = await refreshStepRecords(tx, run.id);
  const chain = { tx, run, steps, records };
  const findFailedStep = () =>
    steps
      .filter(({ optional }) => !optional)
      .map(({ id }) => records.get(id))
      .find((record) => record?.error);
  if (!findFailedStep()) await startReadySteps(chain);

  // After a step fails, running steps may finish, so that a resume can reuse them. Approval requests are withdrawn.
  const failedStep = findFailedStep();
  for (const record of records.values()) {
    // A step that missed its window is withdrawn too, because the chain has gone on without it.
    const shouldWithdraw = record.late
      ? !isFinal(record.status!)
      : failedStep && record.status === "waiting_approval";
    const status = shouldWithdraw && (await withdrawRequest(tx, record.runId!));
    if (status === "cancelled" || (status && !record.late))
      await updateStepRecord(tx, run.id, record, { status });
  }

  const pending = [...records.values()].filter(isStepPending);
  if (pending.length === 0) return endChain(chain, failedStep);
  const status = pending.some((record) => isInProgress(record.status!)) ? "running" : "waiting_approval";
  if (status !== run.status) await moveRun(tx, run, status);
}

async function startReadySteps(chain: LockedChain): Promise<void> {
  const { tx, run, steps, records } = chain;
  const named = stepsByName(steps);
  const hasEnded = ({ id }: Step) => records.has(id) && !isStepPending(records.get(id)!);
  const wasSkipped = ({ id }: Step) => statusOfStep(records.get(id)) === "skipped";
  let requester: Promise<Person | Refusal> | undefined;

  // Steps are sorted after the steps that they need, so one pass is enough.
  for (const step of steps) {
    if (records.has(step.id) || !step.needs.every((name) => named.get(name)!.every(hasEnded))) continue;
    const record = step.needs.some((name) => named.get(name)!.every(wasSkipped))
      ? skippedStep(step)
      : await startStep(chain, step, await (requester ??= loadRequester(tx, run).catch(asRefusal)));
    if (record.runId && step.windowSeconds) record.dueAt = await openWindow(chain, step.windowSeconds);
    await tx.chainStep.createMany({ data: { ...record, chainId: run.id } });
    records.set(step.id, record);
    if (record.error && !step.optional) return;
  }
}

/** The timer closes the window on time. If this process dies first, the recovery job closes it. */
async function openWindow({ tx, run }: LockedChain, seconds: number): Promise<Date> {
  const now = await databaseNow(tx);
  const close = () => void advanceChains(run.id).catch((error: unknown) => logFault(error, { run: run.id }));
  setTimeout(close, seconds * 1000 + 2).unref();
  return new Date(now.getTime() + seconds * 1000);
}
