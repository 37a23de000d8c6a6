import { sha256 } from "@/lib/base/digest";
import { newId } from "@/lib/base/ids";
import { contentDigest } from "@/lib/bundle/read-bundle";
import { database, databaseNow, type Transaction } from "@/lib/infra/database";
import { loadPeople } from "@/lib/kernel/people";
import { manifestOf } from "@/lib/registry/versions";
import { type Failure, failure } from "@/lib/sandbox/failure";
import type { SandboxRun } from "@/lib/sandbox/run-in-sandbox";

import { approvalDigest } from "./approval-rule";
import { finishRun } from "./finish-run";
import { type Lease, LEASE_MS } from "./lease";
import { loadInputFiles } from "./run-files";
import { needsApproval, runnerObstacle, versionObstacle } from "./start-rule";
import { lockRun, moveRun, type StoredRun, unsafeGetRun } from "./stored-run";

export interface Claim {
  run: StoredRun;
  files: SandboxRun["files"];
  contents: Map<string, Uint8Array>;
  lease: Lease;
}

/** Takes a queued run for this worker. Null if another has it, or if it may no longer run, in which case it fails. */
export function claimRun(runId: string): Promise<Claim | null> {
  return database().$transaction(async (tx) => {
    await lockRun(tx, runId);
    // A yank waits for this claim, or this claim sees the yank.
    await tx.$executeRaw`SELECT FROM versions v JOIN runs r ON r.version_id = v.id WHERE r.id = ${runId} FOR SHARE OF v`;
    const run = await unsafeGetRun(tx, runId);
    if (run.status !== "queued") return null;

    const stored = await tx.versionFile.findMany({
      where: { versionId: run.versionId },
      include: { blob: true },
    });
    const files = stored.map(({ path, executable, blob }) => ({ path, executable, bytes: blob.bytes }));
    const error = (await checkStillAllowed(tx, run)) ?? checkApproval(run, files);
    if (error) {
      await finishRun(tx, run, { status: "failed", error });
      return null;
    }

    const lease = { runId, id: newId("lease") };
    const startedAt = await databaseNow(tx);
    const leaseUntil = new Date(startedAt.getTime() + LEASE_MS);
    await moveRun(tx, runId, "running", {
      startedAt,
      leaseId: lease.id,
      leaseUntil,
      attempts: { increment: 1 },
    });
    return {
      run,
      files,
      lease,
      contents: run.files.length > 0 ? await loadInputFiles(tx, runId) : new Map(),
    };
  });
}

/** Time has passed since the request: the version may have been yanked, or the requester demoted. */
async function checkStillAllowed(tx: Transaction, run: StoredRun): Promise<Failure | null> {
  const withdrawn = versionObstacle(run.version);
  if (withdrawn) return failure("unavailable", withdrawn.message);
  const [requester] = await loadPeople(tx, { id: run.requesterId });
  if (requester && !runnerObstacle(requester, run.version)) return null;
  return failure("forbidden", `${run.requester.name} may no longer run this skill.`);
}

/** Works the digest out again, from the very bytes and input that are about to run. */
function checkApproval(
  { id, version, approval, input, dryRun }: StoredRun,
  files: Claim["files"],
): Failure | null {
  if (!approval && !needsApproval(version, dryRun)) return null;
  if (approval?.decision !== "approve")
    return failure("approval_mismatch", "This skill now needs approval, and this run has none.");
  const content = contentDigest(files.map((file) => ({ ...file, hash: sha256(file.bytes) })));
  const digest = approvalDigest({ run: id, content, input, grants: manifestOf(version).grants });
  return digest === approval.digest
    ? null
    : failure("approval_mismatch", "This run is not the one that was approved.");
}
