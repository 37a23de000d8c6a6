import { z } from "zod";

import type { Prisma, Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { addDays } from "@/lib/platform/kernel/days";
import { id } from "@/lib/platform/kernel/inputs";
import { msg } from "@/lib/platform/messages/message";

import { coverage, verdict } from "../shared/entry";
import { REPORT_DAYS } from "../shared/verdicts";

export const reportId = id.describe('A report\'s id, or "latest"');

export const reportView = z.object({
  id: z.string(),
  from: z.string(),
  to: z.string(),
  /** Null until a worker has generated the report. */
  madeAt: z.date().nullable(),
  /** Null for a scheduled report. */
  requestedBy: z.string().nullable(),
  coverage,
  /** The number of skills with each verdict, among those that the reader can see. */
  verdicts: z.partialRecord(verdict, z.number()),
});

export type ReportView = z.output<typeof reportView>;
type Report = Prisma.ReportGetPayload<object>;

export const FINISHED = { madeAt: { not: null } };

export async function findReport(db: Db, wanted: string): Promise<Report> {
  const where = wanted === "latest" ? FINISHED : { id: wanted };
  const report = await db.report.findFirst({ where, orderBy: { number: "desc" } });
  if (!report)
    throw new Refusal(
      "not_found",
      msg("report_not_found", "The report {report} was not found.", { report: wanted }),
    );
  return report;
}

export async function viewReports(
  db: Db,
  reader: Person,
  reports: Report[],
  namespace?: string,
): Promise<ReportView[]> {
  const counts = await db.reportEntry.groupBy({
    by: ["reportId", "verdict"],
    where: {
      reportId: { in: reports.map((report) => report.id) },
      namespace: { in: namespacesWhere(reader, "skills.read", namespace) },
    },
    _count: true,
  });
  return reports.map((report) => ({
    ...report,
    from: addDays(report.lastDay, 1 - REPORT_DAYS),
    to: report.lastDay,
    coverage: { reporting: report.reporting, of: report.people },
    verdicts: Object.fromEntries(
      counts.filter((each) => each.reportId === report.id).map((each) => [each.verdict, each._count]),
    ),
  }));
}
