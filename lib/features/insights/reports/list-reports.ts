import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { reportView, viewReports } from "./internal/report-view";
import { readReportSchedule, reportSchedule } from "./shared/report-schedule";

export const listReports = defineQuery({
  name: "reports.list",
  summary: "List the skill audit's reports, newest first, with the time that the next is due.",
  route: "GET /reports",
  permission: "skills.read",
  input: z.object(byLastItem(/^\d{1,9}$/)),
  output: pageOf(reportView).extend({ schedule: reportSchedule }),
  async handle({ limit, cursor }, { db, person }) {
    const rows = await db.report.findMany({
      where: cursor ? { number: { lt: Number(cursor) } } : {},
      orderBy: { number: "desc" },
      take: limit + 1,
    });
    const { items, nextCursor } = toPage(rows, limit, (last) => last.number);
    return {
      nextCursor,
      items: await viewReports(db, person, items),
      schedule: await readReportSchedule(db),
    };
  },
});
