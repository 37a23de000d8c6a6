import { setTimeout as sleep } from "node:timers/promises";

import { logFault } from "@/lib/base/log";
import { database } from "@/lib/infra/database";
import { effectiveRisk, manifestOf } from "@/lib/registry/versions";
import { failure } from "@/lib/sandbox/failure";
import { RunLog } from "@/lib/sandbox/run-log";

import { makeAttempts } from "./attempts";
import { capabilityHost } from "./capability-host";
import { type Claim, claimRun } from "./claim-run";
import { findStandIn } from "./fallback";
import { type Ending, finishRun } from "./finish-run";
import { type Lease, LeaseLost, underLease } from "./lease";
import { abandonRun } from "./recover-runs";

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
    const ending = await runSkill(claim, log, stop.signal);
    await underLease(lease, (tx) =>
      ending ? finishRun(tx, run, { ...ending, log: log.toString() }) : abandonRun(tx, runId),
    );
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
  { run, files, contents, lease }: Claim,
  log: RunLog,
  signal: AbortSignal,
): Promise<Ending | null> {
  try {
    const { setback, ...conclusion } = await makeAttempts({
      manifest: manifestOf(run.version),
      risk: effectiveRisk(run.version, run.version.skill),
      files,
      contents,
      input: run.input,
      host: capabilityHost(run, lease),
      log,
      signal,
      firstAttempt: run.attempts + 1,
      hadEffect: async () => (await database().effect.count({ where: { runId: run.id } })) > 0,
      async onRetry() {
        await underLease(lease, (tx) =>
          tx.run.updateMany({ where: { id: run.id }, data: { attempts: { increment: 1 } } }),
        );
      },
    });
    const standIn =
      setback && (await findStandIn(run, { log, signal, executeRun: (id) => executeRun(id, signal) }));
    return standIn ? { status: "degraded", error: setback, ...standIn } : conclusion;
  } catch (error) {
    if (signal.aborted || error instanceof LeaseLost) return null;
    logFault(error, { run: run.id });
    return { status: "failed", error: failure("internal", "The worker could not run the skill.") };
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
