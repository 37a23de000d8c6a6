// Warns people that a release has outdated a standing approval, before a scheduled run gets stuck waiting for one.

import { notify } from "@/lib/features/notifications/shared/notify";
import { ownerAsRecipient } from "@/lib/features/schedules/shared/stored-schedule";
import { Prisma } from "@/lib/platform/database/database";
import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { msg, phrase } from "@/lib/platform/messages/message";

/** Standing approvals whose `is_outdated` is wrong. A rollback can make an outdated one valid again. */
const NEEDS_UPDATE = Prisma.sql`a.revoked_at IS NULL AND a.ends_at > now() AND a.is_outdated <> (
  (SELECT count(*) FROM skills WHERE current_version_id = ANY(a.live_version_ids)) < cardinality(a.live_version_ids))`;

export const flagOutdatedApprovals = defineJob({
  name: "standingApprovals.flagOutdated",
  summary: phrase("Flag standing approvals whose skills have a new live version."),
  due: (db) => db.$queryRaw<JobItem[]>`SELECT id FROM standing_approvals a WHERE ${NEEDS_UPDATE}`,
  async handle({ id }, { tx }) {
    const changed =
      await tx.$executeRaw`UPDATE standing_approvals a SET is_outdated = NOT is_outdated WHERE id = ${id} AND ${NEEDS_UPDATE}`;
    if (changed === 0) return;
    const { isOutdated, approverId, coApproverIds, scheduleId } = await tx.standingApproval.findUniqueOrThrow(
      {
        where: { id },
      },
    );
    if (!isOutdated) return;
    const schedule = await tx.schedule.findUniqueOrThrow({
      where: { id: scheduleId },
      include: { skill: true, token: true },
    });
    const approvers = [...coApproverIds, approverId].map(
      (id) => ({ id, permission: "runs.decide" }) as const,
    );
    await notify(tx, [...approvers, ownerAsRecipient(schedule)], {
      kind: "approval_needed",
      namespace: schedule.skill.namespace,
      title: msg("standing_approval_needed_again", "The schedule “{name}” needs a new standing approval", {
        name: schedule.name,
      }),
      body: msg(
        "standing_approval_outdated_help",
        "A skill in this schedule has a new live version, so each run will need approval. Start a new dry run, then grant a standing approval for it.",
      ),
      link: `/schedules/${schedule.id}`,
    });
  },
});
