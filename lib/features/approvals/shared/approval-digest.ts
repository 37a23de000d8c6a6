import { contentDigest } from "@/lib/engine/bundle/content-digest";
import { type Failure, failure } from "@/lib/engine/sandbox/failure";
import type { SandboxRun } from "@/lib/engine/sandbox/run-jailed";
import { manifestOf, type StoredVersion } from "@/lib/features/registry/shared/versions";
import { isHighRisk } from "@/lib/features/runs/shared/start-rule";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import type { StoredRun } from "@/lib/features/runs/shared/stored-run";
import { isForSnippet } from "@/lib/features/runs/snippets/shared/snippet-version";
import type { Db } from "@/lib/platform/database/database";
import { digestOf, sha256 } from "@/lib/platform/digest";
import type { JsonObject } from "@/lib/platform/json/json";
import { type Message, msg } from "@/lib/platform/messages/message";
import { withoutWording } from "@/lib/platform/messages/stored";

import type { AppliedRule } from "../policies/shared/policy-rule";

/**
 * Binds an approval to a run's content, input, grants and preview, and to its reason, its workspace and its policy's
 * rule if it has them. The run's id keeps it from serving for another run.
 */
export function approvalDigest(
  {
    id,
    version,
    input,
    reason,
    workspaceDigest,
  }: {
    id: string;
    version: Pick<StoredVersion, "digest" | "manifest">;
    input: JsonObject;
    reason: string | null;
    workspaceDigest?: string | null;
  },
  preview: Preview,
  rule: AppliedRule | null,
): string {
  return digestOf({
    run: id,
    content: version.digest,
    input,
    grants: manifestOf(version).grants,
    preview: { ...preview, reason: preview.reason && withoutWording(preview.reason) },
    ...(isForSnippet(version) && { isSnippet: true }),
    ...(reason && { reason }),
    ...(rule && { rule }),
    ...(workspaceDigest && bindsWorkspace(preview, rule) && { workspace: workspaceDigest }),
  });
}

/** A rule that allows a run never looked at its workspace. But a run that has paused must start again as it first did. */
export function bindsWorkspace({ round }: Preview, rule: AppliedRule | null): boolean {
  return rule?.decision !== "allow" || Boolean(round);
}

/** Why a run may not start under its approval; null if it may. The digest is made again from the bytes about to run. */
export async function checkApproval(
  tx: Db,
  run: StoredRun,
  files: SandboxRun["files"],
): Promise<Failure | null> {
  const { version, approval } = run;
  if (run.kind === "preview" || (!approval && (run.dryRun || !isHighRisk(version)))) return null;
  const mismatch = (message: Message) => failure("approval_mismatch", message);
  if (approval?.decision !== "approve")
    return mismatch(
      msg("run_approval_missing", "This skill now requires approval, and this run was not approved."),
    );

  const id = approval.standingId;
  if (id && (await tx.standingApproval.count({ where: { id, revokedAt: { not: null } } })))
    return mismatch(
      msg("run_standing_approval_revoked", "The standing approval was revoked before the run started."),
    );

  const digest = contentDigest(files.map((file) => ({ ...file, hash: sha256(file.bytes) })));
  return approvalDigest({ ...run, version: { ...version, digest } }, approval.preview, approval.rule) ===
    approval.digest
    ? null
    : mismatch(msg("run_differs_from_approved", "This run differs from the one that was approved."));
}
