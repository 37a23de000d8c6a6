import { NO_CREDENTIALS, type RunCredentials } from "@/lib/engine/capabilities/credentials";
import { type Failure, failure } from "@/lib/engine/sandbox/failure";
import type { SandboxRun } from "@/lib/engine/sandbox/run-in-sandbox";
import { checkApproval } from "@/lib/features/approvals/shared/approval-digest";
import { recheckApproval } from "@/lib/features/approvals/shared/recheck-approval";
import { loadCredentials } from "@/lib/features/connections/shared/load-credentials";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { database, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Content } from "@/lib/platform/files/content";
import { Spool } from "@/lib/platform/files/spool";
import { newId } from "@/lib/platform/ids";
import { msg } from "@/lib/platform/messages/message";

import { endRun } from "../../lifecycle/end-run";
import { moveRun, NOW } from "../../lifecycle/transitions";
import { checkMayProceed } from "../../shared/proceed-rule";
import { dryRunModeOf } from "../../shared/start-rule";
import { type DetailedRun, unsafeGetDetailedRun, unsafeLockRun } from "../../shared/stored-run";
import { openCopy } from "../../workspaces/shared/chain-copies";
import { workspaceMismatch } from "../../workspaces/shared/run-workspace";
import { takeTurn } from "../../workspaces/shared/turns";
import { holdIfAtLimit } from "../concurrency";
import { type Lease, LEASE_END } from "../lease";
import { loadCode } from "./load-code";
import { leaveIfUnable } from "./queue";

export const WORKER_FAULT = failure("internal", msg("worker_fault", "The worker could not run the skill."));

export interface Claim {
  run: DetailedRun;
  files: SandboxRun["files"];
  /** Holds the run's files until it has ended. */
  spool: Spool;
  /** These two are loaded after the claim, since they can be large. */
  contents: Map<string, Content>;
  workspace?: SandboxRun["workspace"];
  credentials: RunCredentials;
  lease: Lease;
  onUsage?: SandboxRun["onUsage"];
}

/** Takes this very run, whatever its place in the queue. */
export function claimRun(runId: string): Promise<Claim | null> {
  return database().$transaction(async (tx) => {
    await tx.$executeRaw`
      SELECT FROM versions WHERE id = (SELECT version_id FROM runs WHERE id = ${runId} FOR NO KEY UPDATE) FOR SHARE`;
    return claimLockedRun(tx, runId);
  });
}

/**
 * Takes a queued run for this worker. Its version is locked too, so that a concurrent yank either waits for this claim
 * or is seen by it. Returns null if there is nothing to execute: another worker has the run, or must take it, its skill
 * is at its concurrency limit, its workspace is in use, it may no longer run or needs approval again, or it is a chain,
 * whose steps are other runs.
 */
export async function claimLockedRun(tx: Db, runId: string, lacks: string[] = []): Promise<Claim | null> {
  const queued = await unsafeGetDetailedRun(tx, runId);
  if (queued.status !== "queued" || (await leaveIfUnable(tx, queued, lacks))) return null;
  if (await holdIfAtLimit(tx, queued)) return null;
  const run = queued.workspaceId ? await takeTurn(tx, queued) : queued;
  if (!run) return null;

  const requester = await checkMayProceed(tx, run);
  const obstacle = requester instanceof Refusal ? requester : null;
  if (!(requester instanceof Refusal) && !(await recheckApproval(tx, run, requester))) return null;

  const files = await loadCode(tx, run);
  const error = checkStillAllowed(run, obstacle) ?? (await checkApproval(tx, run, files));
  if (error) {
    await endRun(tx, run, { status: "failed", error });
    return null;
  }

  if (run.kind === "chain") {
    if (run.workspaceId && !(await openCopy(tx, run)))
      await endRun(tx, run, { status: "failed", error: workspaceMismatch() });
    else await moveRun(tx, run, "running", { startedAt: NOW, attempts: 1 });
    return null;
  }
  const lease = { runId, id: newId("lease") };
  await moveRun(tx, run, "running", {
    leaseId: lease.id,
    leaseUntil: LEASE_END,
    // A preview does not count as an attempt.
    ...(run.kind === "skill" && { startedAt: NOW, attempts: run.attempts + 1 }),
  });
  const isWithheld = (run.dryRun || run.kind === "preview") && dryRunModeOf(run.version) === "withheld";
  return {
    run,
    files,
    lease,
    credentials: isWithheld
      ? NO_CREDENTIALS
      : await loadCredentials(tx, run.namespace, manifestOf(run.version).grants),
    spool: new Spool(),
    contents: new Map(),
  };
}

/** For a run whose claim keeps throwing, which would otherwise stay queued for ever. */
export function failUnclaimedRun(runId: string): Promise<void> {
  return database().$transaction(async (tx) => {
    const run = await unsafeLockRun(tx, runId);
    if (run.status === "queued") await endRun(tx, run, { status: "failed", error: WORKER_FAULT });
  });
}

function checkStillAllowed(run: DetailedRun, obstacle: Refusal | null): Failure | null {
  if (obstacle) return failure(obstacle.code === "forbidden" ? "forbidden" : "unavailable", obstacle.reason);
  if (run.kind === "chain" && run.dryRun && dryRunModeOf(run.version) === "withheld")
    return failure(
      "permission_denied",
      msg(
        "chain_dry_run_withheld",
        "This chain itself needs approval, so a dry run starts none of its steps.",
      ),
    );

  return null;
}
