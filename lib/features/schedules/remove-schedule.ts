import { z } from "zod";

import { endStandingApproval } from "@/lib/features/approvals/standing/shared/standing-approval";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { notifyOwnerOfStop } from "./internal/notify-owner";
import { stopReason } from "./internal/schedule-fields";
import { cancelPendingRuns } from "./shared/pending-runs";
import { lockSchedule, stopObstacle } from "./shared/stored-schedule";

export const removeSchedule = defineMutation({
  name: "schedules.remove",
  summary:
    "Remove a schedule, cancel its pending request, and end its standing approval. Its past runs stay.",
  route: "DELETE /schedules/{id}",
  permission: "runs.start",
  input: z.object({ id, reason: stopReason }),
  output: z.object({ id: z.string() }),
  async handle({ id, reason }, { tx, authorize, person }) {
    const schedule = await authorize(lockSchedule(tx, id, person));
    const obstacle = stopObstacle(person, schedule);
    if (obstacle) throw obstacle;
    await cancelPendingRuns(tx, id, {
      by: person.name,
      reason: msg("run_schedule_removed", "The schedule was deleted."),
    });
    const revoked = await endStandingApproval(tx, id);
    await tx.schedule.delete({ where: { id } });
    await resolveNotifications(tx, `/schedules/${id}`);
    await notifyOwnerOfStop(tx, schedule, { by: person, verb: "removed", reason });
    const { cron, timeZone, owner } = schedule;
    return {
      result: { id },
      audit: {
        before: { cron, timeZone, owner: owner.email },
        after: { revoked, ...(reason && { reason }) },
      },
    };
  },
});
