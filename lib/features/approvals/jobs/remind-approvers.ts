import { notify } from "@/lib/features/notifications/shared/notify";
import { lockRun } from "@/lib/features/runs/lifecycle/transitions";
import { requesterAsRecipient } from "@/lib/features/runs/shared/requester";
import { unsafeGetDetailedRun } from "@/lib/features/runs/shared/stored-run";
import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { msg, phrase } from "@/lib/platform/messages/message";

import { approvalLink, approversOf } from "../shared/approval-rule";

export const remindApprovers = defineJob({
  name: "approvals.remind",
  summary: phrase("Remind approvers and the requester when an approval request is about to expire."),
  everySeconds: 10,
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT r.id FROM runs r JOIN approvals a ON a.run_id = r.id
    WHERE r.status = 'waiting_approval' AND a.remind_at <= now() AND a.expires_at > now()`,
  async handle({ id }, { tx }) {
    await lockRun(tx, id);
    const run = await unsafeGetDetailedRun(tx, id);
    if (run.status !== "waiting_approval" || !run.approval?.remindAt) return;
    await tx.approval.update({ where: { runId: id }, data: { remindAt: null } });
    await notify(tx, [...(await approversOf(tx, run)), requesterAsRecipient(run)], {
      kind: "approval_expiring",
      namespace: run.namespace,
      title: msg("approval_expiring_soon", "{requester}'s request to run {skill} is about to expire", {
        requester: run.requester.name,
        skill: run.skillId,
      }),
      link: approvalLink(id),
    });
  },
});
