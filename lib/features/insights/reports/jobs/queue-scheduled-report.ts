import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { addDays, today } from "@/lib/platform/kernel/days";
import { phrase } from "@/lib/platform/messages/message";

import { queueReport } from "../shared/queue-report";
import {
  lockReportSchedule,
  readReportSchedule,
  type ReportSchedule,
  saveReportSchedule,
} from "../shared/report-schedule";

const isDueOrUnplanned = ({ every, nextAt }: ReportSchedule) =>
  every !== "never" && (!nextAt || nextAt <= new Date());

/** However many scheduled times were missed, it requests one report, which ends with the last full day. */
export const queueScheduledReport = defineJob({
  name: "reports.schedule",
  summary: phrase("Request a skill audit at each scheduled time."),
  everySeconds: 30,
  due: async (db) => dueIf(isDueOrUnplanned(await readReportSchedule(db))),
  async handle(_, { tx }) {
    const schedule = await lockReportSchedule(tx);
    if (!isDueOrUnplanned(schedule)) return;
    if (schedule.nextAt) await queueReport(tx, addDays((await today(tx)).day, -1), null);
    await saveReportSchedule(tx, schedule.every);
  },
});
