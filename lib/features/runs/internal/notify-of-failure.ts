import type { Failure } from "@/lib/engine/sandbox/failure";
import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import { mapValues, msg } from "@/lib/platform/messages/message";
import { toStorableText } from "@/lib/platform/text/text";

import type { RunStatus } from "../lifecycle/status";
import { countsAsRequester, requesterAsRecipient } from "../shared/requester";
import type { StoredRun } from "../shared/stored-run";

/** Notifies people of a failure that nobody is watching for: that of a scheduled run, or of one that waited for approval. */
export async function notifyOfFailure(
  tx: Db,
  run: StoredRun,
  status: RunStatus,
  error: Failure,
): Promise<void> {
  const { id, skillId, namespace, approval, scheduleId } = run;
  const news = { kind: scheduleId ? "scheduled" : "approved", skill: skillId, status };
  const about = { namespace, link: `/runs/${id}` };
  // A chain's error can quote a step in another namespace, which the reader may not see.
  const isLocal = Object.values(run.pins ?? {}).every(
    (pin) => "refusal" in pin || pin.namespace === namespace,
  );
  const body = isLocal ? mapValues(error.message, toStorableText) : null;
  const sharedTitle = msg(
    "run_failed_shared",
    "{requester}'s {kind, select, scheduled {scheduled} other {approved}} run of {skill} {status, select, failed {failed} timed_out {timed out} lost {was lost} degraded {was degraded} rejected {was rejected} expired {expired} cancelled {was cancelled} other {stopped}}",
    { ...news, requester: run.requester.name },
  );

  // A step's requester is notified once its chain has ended.
  const isUnwatched =
    run.trigger === "schedule" || (run.trigger !== "step" && (await wasApproved(tx, run, status)));
  if (isUnwatched)
    await notify(tx, [requesterAsRecipient(run)], {
      ...about,
      kind: "run_failed",
      title: msg(
        "run_failed_yours",
        "Your {kind, select, scheduled {scheduled} other {approved}} run of {skill} {status, select, failed {failed} timed_out {timed out} lost {was lost} degraded {was degraded} rejected {was rejected} expired {expired} cancelled {was cancelled} other {stopped}}",
        news,
      ),
      sharedTitle,
      body,
    });
  if (approval?.decision !== "approve" || approval.standingId) return;
  const decisions = await tx.approvalDecision.findMany({ where: { runId: id, cleared: null } });
  const approvers = decisions
    .filter(({ deciderId }) => !countsAsRequester(deciderId, run))
    .map(({ deciderId }) => ({ id: deciderId, permission: "runs.readAll" }) as const);
  if (approvers.length > 0) await notify(tx, approvers, { ...about, title: sharedTitle, body });
}

async function wasApproved(tx: Db, run: StoredRun, status: RunStatus): Promise<boolean> {
  if (run.kind !== "chain") return run.approval?.decision === "approve";
  // A rejection, an expiry and a cancellation each have their own notification.
  if (status !== "failed" && status !== "degraded") return false;
  const steps = { originId: run.originId, number: { gt: run.number } };
  return (await tx.approval.count({ where: { decision: "approve", run: steps } })) > 0;
}
