import { defineMutation } from "@/lib/platform/kernel/operation";

import { lockReportSchedule, reportSchedule, saveReportSchedule } from "./shared/report-schedule";

export const setReportSchedule = defineMutation({
  name: "reports.setSchedule",
  summary: "Set how often the skill audit runs automatically.",
  route: "PUT /report-schedule",
  permission: "settings.manage",
  input: reportSchedule.pick({ every: true }),
  output: reportSchedule,
  async handle({ every }, { tx, authorize }) {
    await authorize({ namespace: null });
    const before = await lockReportSchedule(tx);
    return {
      result: await saveReportSchedule(tx, every),
      audit: { before: { every: before.every }, after: { every } },
    };
  },
});
