import { CannotContinue } from "@/lib/engine/capabilities/approval/interruptions";
import type { Broker } from "@/lib/engine/capabilities/broker";
import { createMask } from "@/lib/engine/capabilities/credentials";
import { failure } from "@/lib/engine/sandbox/failure";
import { RunLog } from "@/lib/engine/sandbox/run-log";
import type { WorkspaceChanges } from "@/lib/engine/sandbox/workspace/collect-changes";
import { previewWithoutDryRun } from "@/lib/features/approvals/shared/first-step";
import { endPreview } from "@/lib/features/approvals/shared/open-approval";
import { withModelUsage } from "@/lib/features/insights/costs/shared/model-usage";
import { database, isDatabaseUp, type Db } from "@/lib/platform/database/database";
import { logFault } from "@/lib/platform/log";

import { advanceChains, notifyParentChain } from "../chains/advance-chain";
import { loadContents, storeAttachments } from "../internal/run-files";
import { createStateStore } from "../internal/run-state";
import { endRun, isPlainEnding, plainEndingSql, type RunEnding } from "../lifecycle/end-run";
import { withSnippetAdvice } from "../snippets/shared/snippet-execution";
import { loadWorkspace, saveChanges, workspaceMismatch } from "../workspaces/shared/run-workspace";
import { startNextInWorkspace } from "../workspaces/shared/turns";
import { abandonRun } from "./abandon-run";
import { runAttempts } from "./attempts";
import { startNextHeldRun } from "./concurrency";
import { type Claim, claimRun, WORKER_FAULT } from "./internal/claim-run";
import { createExecution } from "./internal/create-execution";
import { runFallbacks } from "./internal/fallback";
import { makePreview } from "./internal/make-preview";
import { resolveForApproval } from "./internal/resolve-for-approval";
import { prepareApprovedRun } from "./internal/run-approved";
import { keepSavingLog } from "./internal/save-log";
import { storeRequest } from "./internal/store-request";
import { keepLease, LeaseLostError, retryAfterOutage, withLease, writeWithLease } from "./lease";

/** Takes a queued run through the sandbox to its end, or to where it asks for approval. On `shutdown` it hands the run back. */
export async function executeRun(runId: string, shutdown: AbortSignal): Promise<void> {
  await executeClaim(runId, await claimRun(runId), shutdown);
}

export async function executeClaim(runId: string, claim: Claim | null, shutdown: AbortSignal): Promise<void> {
  if (!claim) return advanceChains(runId);
  const { run, lease } = claim;
  const log = new RunLog(createMask(claim.credentials));
  const stop = new AbortController();
  const abort = () => stop.abort();
  shutdown.addEventListener("abort", abort);
  keepLease(lease, stop);
  const saving = keepSavingLog(lease, log, stop);
  if (shutdown.aborted) abort();

  try {
    const { namespace, skillId, versionId, requesterId: personId, client } = run;
    const scope = { purpose: "run", namespace, skillId, versionId, personId, client, runId } as const;
    const store = await withModelUsage(scope, () => runToEnd(claim, log, stop.signal));
    await store();
  } catch (error) {
    // The run was cancelled or recovered, and is no longer this worker's to end.
    if (!(error instanceof LeaseLostError)) throw error;
  } finally {
    shutdown.removeEventListener("abort", abort);
    stop.abort();
    await saving;
    await claim.spool.close();
  }
  await startNextHeldRun(run);
  await startNextInWorkspace(run);
  await notifyParentChain(run);
}

/** Runs the skill, and returns the write that stores the outcome. */
async function runToEnd(claim: Claim, log: RunLog, signal: AbortSignal): Promise<() => Promise<void>> {
  const { run, lease } = claim;
  let broker: Broker | undefined;
  const inLease = (write: (tx: Db) => Promise<void>) => () => withLease(lease, write);
  const withRecord = (ending: RunEnding): RunEnding => ({
    ...ending,
    log: log.toString(),
    notices: log.notices,
    usedCapabilities: [...(broker?.used ?? [])],
  });
  function end(ending: RunEnding, changes?: WorkspaceChanges) {
    const attachments = broker?.attachments ?? [];
    if (isPlainEnding(run, ending) && attachments.length === 0)
      return () => writeWithLease(lease, (onlyIf) => plainEndingSql(run, withRecord(ending), onlyIf));
    return inLease(async (tx) => {
      const { error, notice } =
        changes && ending.status === "succeeded" ? await saveChanges(tx, run, changes) : {};
      if (notice) log.notice(notice);
      await storeAttachments(tx, run.id, attachments);
      await endRun(
        tx,
        run,
        withRecord({ ...ending, ...(error && { status: "failed", result: null, error }) }),
      );
    });
  }

  try {
    const inputFiles = run.files.filter(({ kind }) => kind === "input");
    claim.contents = await retryAfterOutage(() => loadContents(database(), inputFiles, claim.spool));
    if (run.workspaceId) {
      const workspace = await retryAfterOutage(() => loadWorkspace(database(), run, claim.spool));
      if (!workspace) return end({ status: "failed", error: workspaceMismatch() });
      claim.workspace = workspace;
    }
    if (run.kind === "preview") {
      const untried = previewWithoutDryRun(run.version);
      if (untried) {
        const bound = await resolveForApproval(claim, { log, signal });
        if ("code" in bound) return end({ status: "failed", error: bound });
        return inLease((tx) => endPreview(tx, run, { ...untried, ...bound }));
      }
      const { modelAnswers, installFailure, ...made } = await makePreview(claim, [], signal, log);
      if (installFailure) return end({ status: "failed", error: installFailure });
      return inLease((tx) => storeRequest(tx, run, { ...made, journal: modelAnswers }));
    }
    const approved = run.approval && (await prepareApprovedRun(claim, log, signal));
    const execution =
      approved?.execution ?? createExecution(claim, { state: createStateStore(run, lease), log, signal });
    ({ broker } = execution);
    const ended = await (approved ? approved.finish() : runAttempts(execution));
    if ("preview" in ended) return inLease((tx) => storeRequest(tx, run, ended));

    const { fallbackCause, workspaceChanges, ...outcome } = ended;
    if (run.isSnippet) outcome.error &&= withSnippetAdvice(outcome.error);
    const executeHere = async (id: string) => {
      const other = await claimRun(id);
      await executeClaim(id, other && { ...other, onUsage: claim.onUsage }, signal);
      // From here on it only waits, whatever the last sandbox was doing.
      claim.onUsage?.({ isBusy: false, bytes: 0 });
    };
    const fallback = fallbackCause && (await runFallbacks(run, { log, signal, executeRun: executeHere }));
    return end(
      fallback ? { status: "degraded", error: fallbackCause, ...fallback } : outcome,
      workspaceChanges,
    );
  } catch (error) {
    if (error instanceof CannotContinue)
      return end({ status: "failed", error: failure("cannot_continue", error.reason) });
    const wasInterrupted = signal.aborted || error instanceof LeaseLostError || !(await isDatabaseUp());
    if (wasInterrupted) return inLease((tx) => abandonRun(tx, run.id));
    logFault(error, { run: run.id });
    return end({
      status: "failed",
      error: WORKER_FAULT,
    });
  }
}
