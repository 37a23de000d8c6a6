import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { notifyParentChain } from "@/lib/features/runs/chains/advance-chain";
import { endRun } from "@/lib/features/runs/lifecycle/end-run";
import { proceedObstacle } from "@/lib/features/runs/shared/proceed-rule";
import { countsAsRequester, requesterAsRecipient } from "@/lib/features/runs/shared/requester";
import { findRun, lockAndFindRun } from "@/lib/features/runs/shared/run-access";
import { runView, toRunView } from "@/lib/features/runs/shared/run-view";
import type { DetailedRun } from "@/lib/features/runs/shared/stored-run";
import { databaseNow } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { decision, id, rejectionHasReason, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { allOf, msg, verbatim } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { approvalsNeeded, clearLapsedDecisions, recordDecision } from "./internal/decisions";
import { approvalLink, requestObstacle } from "./shared/approval-rule";
import { approveRun } from "./shared/approve-run";
import { decidersOf } from "./shared/decision-view";

export const decideRun = defineMutation({
  name: "runs.decide",
  summary:
    "Approve or reject a pending run, with the digest of the request that you reviewed. The run starts once enough people have approved.",
  route: "POST /runs/{id}/decision",
  permission: "runs.decide",
  consoleOnly: true,
  input: z
    .object({ id, digest: text(100).min(1), ...decision, beyondPreview: z.boolean().default(false) })
    .check(rejectionHasReason),
  output: runView,
  async handle({ id, digest, decision, reason = null, ...asked }, { tx, authorize, person }) {
    const run = await authorize(lockAndFindRun(tx, id, person));
    const approved = decision === "approve";
    const now = await databaseNow(tx);
    const obstacle =
      requestObstacle(person, run) ??
      notOpenObstacle(run, now) ??
      (approved ? await proceedObstacle(tx, run) : null);
    if (obstacle) throw obstacle;
    if (digest !== run.approval?.digest) {
      throw new Refusal(
        "digest_mismatch",
        msg(
          "run_digest_mismatch",
          "This request has changed, or the digest is wrong. Reload the run and review it before you decide.",
        ),
      );
    }

    const { rule } = run.approval;
    if (approved && asked.beyondPreview && rule && !rule.allowBeyondPreview)
      throw new Refusal(
        "forbidden",
        msg(
          "beyond_preview_forbidden",
          "The approval policy doesn't let you approve more than the preview shows. Approve only the previewed effects.",
        ),
      );

    const beyondPreview = approved && asked.beyondPreview;
    const earlier = await clearLapsedDecisions(tx, run);
    const made = { decision, reason, decidedAt: now };
    const facts = await recordDecision(tx, run, person, { ...made, beyondPreview });
    const isSettled = !approved || earlier.length + 1 >= approvalsNeeded(rule);
    const status = !isSettled ? "waiting_approval" : approved ? "queued" : "rejected";
    const given = reason ? verbatim(reason) : null;
    const outcome = { ...made, reason: writeMessage(given), deciderId: person.id };
    if (status === "queued") {
      const allAgree = beyondPreview && earlier.every((each) => each.beyondPreview);
      await approveRun(tx, run, { ...outcome, beyondPreview: allAgree });
    } else if (status === "rejected") {
      await tx.approval.updateMany({ where: { runId: id }, data: outcome });
      await endRun(tx, run, { status }, { audit: false });
    } else {
      const unread = { userId: person.id, link: approvalLink(id), readAt: null };
      await tx.notification.updateMany({ where: unread, data: { readAt: now } });
    }
    const selfConfirmed = countsAsRequester(person.id, run);
    if (isSettled) {
      const names = allOf([...(approved ? earlier : []).map(({ decider }) => decider.name), person.name]);
      const [requester, skill] = [run.requester.name, run.skillId];
      await notify(tx, selfConfirmed ? [] : [requesterAsRecipient(run)], {
        kind: "approval_decided",
        namespace: run.namespace,
        title: msg(
          "your_run_decided",
          "{decision, select, approve {{names} approved your run of {skill}} other {{names} rejected your run of {skill}}}",
          { decision, names, skill },
        ),
        sharedTitle:
          run.requesterId === person.id
            ? msg(
                "own_run_decided",
                "{decision, select, approve {{names} approved their own run of {skill}} other {{names} rejected their own run of {skill}}}",
                { decision, names, skill },
              )
            : msg(
                "users_run_decided",
                "{decision, select, approve {{names} approved {requester}'s run of {skill}} other {{names} rejected {requester}'s run of {skill}}}",
                { decision, names, requester, skill },
              ),
        body: given,
        link: `/runs/${id}`,
      });
    }
    return {
      result: toRunView((await findRun(tx, id, person))!),
      audit: {
        before: { status: run.status },
        after: { status, decision, reason, ...facts, selfConfirmed, beyondPreview },
      },
    };
  },
  settle: notifyParentChain,
});

function notOpenObstacle({ status, approval, kind, decisions }: DetailedRun, now: Date): Refusal | null {
  if (kind === "preview")
    return new Refusal(
      "conflict",
      msg(
        "approval_preview_not_ready",
        "This run's preview isn't ready, so it can't be approved or rejected yet.",
      ),
    );
  if (!approval)
    return new Refusal(
      "conflict",
      kind === "chain"
        ? msg(
            "approval_is_per_step",
            "A chain is approved step by step. Approve or reject each step's run instead.",
          )
        : msg("approval_not_needed", "This run doesn't need approval."),
    );
  if (approval.decider) {
    const names = decidersOf(approval, decisions).map(({ name }) => name);
    return new Refusal(
      "already_decided",
      names.length > 1
        ? msg("run_already_approved_by_several", "{names} have already approved this run.", {
            names: allOf(names),
          })
        : msg(
            "run_already_decided",
            "{decision, select, approve {{name} has already approved this run.} other {{name} has already rejected this run.}}",
            { name: approval.decider.name, decision: approval.decision! },
          ),
    );
  }
  if (approval.decision)
    return new Refusal(
      "already_decided",
      msg("run_already_decided_by_policy", "The approval policy has already decided this run."),
    );
  if (status === "cancelled" || status === "lost")
    return new Refusal(
      "already_decided",
      msg(
        "approval_run_ended",
        "{status, select, cancelled {This run was cancelled.} other {This run was lost.}}",
        { status },
      ),
    );
  const isOpen = status === "waiting_approval" && approval.expiresAt > now;
  return isOpen
    ? null
    : new Refusal(
        "approval_expired",
        msg(
          "approval_request_expired",
          "This approval request has expired. The requester can submit it again.",
        ),
      );
}
