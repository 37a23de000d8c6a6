import { failure } from "@/lib/engine/sandbox/failure";
import { incompletePreview } from "@/lib/features/approvals/shared/approval-rule";
import { previewWithoutDryRun } from "@/lib/features/approvals/shared/first-step";
import { endPreview } from "@/lib/features/approvals/shared/open-approval";
import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";

import { endRun } from "../lifecycle/end-run";
import { queueRun } from "../lifecycle/queue-run";
import { moveRun } from "../lifecycle/transitions";
import { bindRecordedPackages } from "../packages/shared/bind-recorded-packages";
import { requesterAsRecipient } from "../shared/requester";
import { auditScopeOf, type StoredRun, unsafeGetDetailedRun } from "../shared/stored-run";
import { MAX_ATTEMPTS } from "./attempts";

/** Requeues a locked, running run whose worker has died or is stopping. One that has had an effect since it was claimed ends as lost. */
export async function abandonRun(tx: Db, id: string): Promise<void> {
  const run = await unsafeGetDetailedRun(tx, id);
  const isPreview = run.kind === "preview";
  if (isPreview && !previewWithoutDryRun(run.version)) {
    // The request opens only if there are package versions for it to bind.
    const { bound, needsWorker } = await bindRecordedPackages(tx, run);
    const preview = { ...incompletePreview("The worker stopped during the dry run."), ...bound };
    if (bound.packages || !needsWorker) return endPreview(tx, run, preview);
  }
  // The effects from before a pause are in the run's journal, so they would not be repeated.
  const hadEffect = run.effects.slice(run.approval?.preview.effectsBefore).some((effect) => effect.performed);
  // Attempts are limited, so that a run which crashes its worker does not crash every worker in turn.
  if (isPreview || hadEffect || run.attempts >= MAX_ATTEMPTS) {
    const error = failure("worker_lost", describeLoss(run, hadEffect));
    await endRun(tx, run, { status: "lost", error });
    await notify(tx, [requesterAsRecipient(run)], {
      kind: "run_failed",
      namespace: run.namespace,
      sharedTitle: `${run.requester.name}'s run of ${run.skillId} was lost`,
      title: `Your run of ${run.skillId} was lost`,
      body: error.message,
      link: `/runs/${id}`,
    });
    return;
  }
  await tx.effect.deleteMany({ where: { runId: id, performed: false } });
  await moveRun(tx, run, "queued", { startedAt: null, log: "" });
  await queueRun(tx, run);
  await recordAudit(tx, SKILLYARD, "runs.requeue", {
    ...auditScopeOf(run),
    after: { attempts: run.attempts },
  });
}

function describeLoss({ kind, attempts }: StoredRun, hadEffect: boolean): string {
  if (kind === "preview") return "The worker stopped while it installed the run's packages. Nothing was run.";
  return hadEffect
    ? "The worker stopped after the run had had an effect, so it was not repeated."
    : `The worker stopped during the last of ${attempts} attempts.`;
}
