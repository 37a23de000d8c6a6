import { setTimeout as sleep } from "node:timers/promises";

import { logFault } from "@/lib/base/log";
import { manifestOf } from "@/lib/registry/versions";
import { failure } from "@/lib/sandbox/failure";
import { runInSandbox, type SandboxOutcome } from "@/lib/sandbox/run-in-sandbox";
import { RunLog } from "@/lib/sandbox/run-log";

import { capabilityHost } from "./capability-host";
import { type Claim, claimRun } from "./claim-run";
import { finishRun } from "./finish-run";
import { type Lease, LeaseLost, underLease } from "./lease";
import { abandonRun } from "./recover-runs";
import { conclude } from "./result";

const HEARTBEAT_MS = 500;

/** The worker's job: takes a queued run through the sandbox to its end. `shutdown` hands the run back instead. */
export async function executeRun(runId: string, shutdown: AbortSignal): Promise<void> {
  const claim = await claimRun(runId);
  if (!claim) return;
  const { run, lease } = claim;
  const log = new RunLog();
  const stop = new AbortController();
  const leave = () => stop.abort();
  shutdown.addEventListener("abort", leave);
  const heartbeat = keepLease(lease, log, stop);

  try {
    const outcome = await runSkill(claim, log, stop.signal);
    await underLease(lease, (tx) => {
      if (!outcome) return abandonRun(tx, runId);
      return finishRun(tx, run, {
        ...conclude(outcome, manifestOf(run.version).returns),
        log: log.toString(),
      });
    });
  } catch (error) {
    // The run was cancelled or recovered, and is no longer this worker's to end.
    if (!(error instanceof LeaseLost)) throw error;
  } finally {
    shutdown.removeEventListener("abort", leave);
    stop.abort();
    await heartbeat;
  }
}

/** Null if it was stopped from outside. */
async function runSkill(
  { run, files, lease }: Claim,
  log: RunLog,
  signal: AbortSignal,
): Promise<SandboxOutcome | null> {
  const { executor, grants } = manifestOf(run.version);
  try {
    const host = capabilityHost(run, lease);
    return await runInSandbox({
      files,
      executor: executor!,
      input: run.input,
      capabilities: grants.capabilities,
      host,
      log,
      signal,
    });
  } catch (error) {
    if (signal.aborted || error instanceof LeaseLost) return null;
    logFault(error, { run: run.id });
    return { failure: failure("internal", "The worker could not run the skill.") };
  }
}

/** Renews the lease and saves the log so far, until `stop`. If the lease is gone, it stops the run itself. */
async function keepLease(lease: Lease, log: RunLog, stop: AbortController): Promise<void> {
  let saved = "";
  while (await sleep(HEARTBEAT_MS, true, { signal: stop.signal }).catch(() => false)) {
    const text = log.toString();
    try {
      await underLease(lease, async (tx) => {
        if (text !== saved) await tx.run.updateMany({ where: { id: lease.runId }, data: { log: text } });
      });
      saved = text;
    } catch (error) {
      if (error instanceof LeaseLost) stop.abort();
      else logFault(error, { run: lease.runId });
    }
  }
}
