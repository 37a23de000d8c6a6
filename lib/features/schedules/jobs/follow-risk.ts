import { requestStandingApproval } from "@/lib/features/approvals/standing/shared/request-standing-approval";
import { asRefusal } from "@/lib/platform/errors/errors";
import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { checkSchedule } from "../internal/start-scheduled";
import { lockSchedule } from "../shared/stored-schedule";

export const followRiskChanges = defineJob({
  name: "schedules.followRisk",
  summary: phrase("Request a standing approval for schedules whose skill has become high risk."),
  // Schedules whose skill has changed since they were last checked. A skill's steps and replacement count as part of it.
  due: (db) => db.$queryRaw<{ id: string; stamp: bigint }[]>`
    WITH RECURSIVE reached AS (
      SELECT skill_id AS root, skill_id AS id FROM schedules WHERE next_at IS NOT NULL
      UNION SELECT root, other FROM reached JOIN skills k USING (id) JOIN versions v ON v.id = k.current_version_id,
        unnest(array_append(v.depends_on, k.replacement_id)) AS other
    ), stamps AS (SELECT root, sum(changed_in)::bigint AS stamp FROM reached JOIN skills USING (id) GROUP BY root)
    SELECT s.id, stamp FROM schedules s JOIN stamps ON root = s.skill_id
    WHERE next_at IS NOT NULL AND checked_at_stamp IS DISTINCT FROM stamp`,
  async handle({ id, stamp }, { tx }) {
    const schedule = await lockSchedule(tx, id, null);
    if (!schedule || schedule.checkedAtStamp === stamp) return;
    await tx.schedule.update({ where: { id }, data: { checkedAtStamp: stamp } });
    // A schedule that can't run now is checked again when it is due, and its owner is notified then.
    const checked = await checkSchedule(tx, schedule, { keepDryRun: true }).catch(asRefusal);
    if ("needsApproval" in checked && checked.needsApproval && !schedule.dryRunId)
      await requestStandingApproval(tx, schedule);
  },
});
