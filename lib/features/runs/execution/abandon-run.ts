import { failure } from "@/lib/engine/sandbox/failure";
import { incompletePreview } from "@/lib/features/approvals/shared/approval-rule";
import { previewWithoutDryRun } from "@/lib/features/approvals/shared/first-step";
import { endPreview } from "@/lib/features/approvals/shared/open-approval";
import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { type Message, msg } from "@/lib/platform/messages/message";

import { endRun } from "../lifecycle/end-run";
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
    const preview = {
      ...incompletePreview(msg("preview_worker_stopped", "The worker stopped during the dry run.")),
      ...bound,
    };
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
      sharedTitle: msg("run_lost_shared", "{requester}'s run of {skill} was lost", {
        requester: run.requester.name,
        skill: run.skillId,
      }),
      title: msg("run_lost_yours", "Your run of {skill} was lost", { skill: run.skillId }),
      body: error.message,
      link: `/runs/${id}`,
    });
    return;
  }
  await tx.effect.deleteMany({ where: { runId: id, performed: false } });
  await moveRun(tx, run, "queued", { startedAt: null, log: "" });
  await recordAudit(tx, SKILLYARD, "runs.requeue", {
    ...auditScopeOf(run),
    after: { attempts: run.attempts },
  });
}

function describeLoss({ kind, attempts }: StoredRun, hadEffect: boolean): Message {
  if (kind === "preview")
    return msg(
      "worker_lost_installing",
      "The worker stopped while installing the run's packages. Nothing was run.",
    );
  return hadEffect
    ? msg(
        "worker_lost_after_effect",
        "The worker stopped after the run had performed an effect, so the run was not retried.",
      )
    : msg("worker_lost_last_attempt", "The worker stopped during the last of {attempts} attempts.", {
        attempts,
      });
}
