import { UNFINISHED } from "@/lib/features/runs/lifecycle/status";
import { databaseNow } from "@/lib/platform/database/database";
import { asRefusal, Refusal } from "@/lib/platform/errors/errors";
import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { mapValues, msg, phrase } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";
import { toStorableText } from "@/lib/platform/text/text";

import { startScheduled } from "../internal/start-scheduled";
import { notifyOfMissedRun } from "../shared/stop-schedules";
import { lockSchedule } from "../shared/stored-schedule";
import { nextTimes } from "../shared/timing";

/** The run and the schedule's next time commit together under its lock, so it fires once however many workers there are. */
export const fireSchedules = defineJob({
  name: "schedules.fire",
  summary: phrase("Start the runs of schedules that are due."),
  due: (db) => db.$queryRaw<JobItem[]>`SELECT id FROM schedules WHERE next_at <= now() ORDER BY next_at`,
  async handle({ id }, { tx }) {
    const schedule = await lockSchedule(tx, id, null);
    const now = await databaseNow(tx);
    if (!schedule?.nextAt || schedule.nextAt > now) return;

    const last = await tx.run.findFirst({
      where: { scheduleId: id, parentId: null, status: { in: [...UNFINISHED] } },
      select: { status: true },
    });
    const refusal = last
      ? new Refusal(
          "conflict",
          last.status === "waiting_approval"
            ? msg("previous_run_waiting", "The previous run was still waiting for approval.")
            : msg("previous_run_unfinished", "The previous run had not finished."),
        )
      : await startScheduled(tx, schedule).then(() => null, asRefusal);
    const why = refusal && mapValues(refusal.reason, toStorableText);
    const hasLostAccess = refusal?.code === "forbidden" || refusal?.code === "not_found";
    await tx.schedule.update({
      where: { id },
      // Counted from now, so that all the times missed while no worker was up result in this one run.
      data: hasLostAccess
        ? { nextAt: null, stopped: writeMessage(why) }
        : {
            nextAt: nextTimes(schedule, now, 1)[0] ?? null,
            missed: writeMessage(why),
            ...(!schedule.dryRunId && { checkedAtStamp: null }),
          },
    });
    if (why) await notifyOfMissedRun(tx, schedule, why, hasLostAccess);
  },
});
