import { z } from "zod";

import { databaseNow, type Db } from "@/lib/platform/database/database";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

export const jobStatusView = z.object({
  name: z.string(),
  summary: messageView,
  status: z
    .enum(["ok", "failing", "overdue", "not_run"])
    .describe(
      "A job is failing from an error until its next success, and overdue if that success is 3 minutes late",
    ),
  lastSuccessAt: z.date().nullable().describe("Finding nothing to do counts. It can be 30 seconds behind."),
  lastError: z.object({ message: messageView, at: z.date() }).nullable(),
});

export type JobStatusView = z.output<typeof jobStatusView>;
type JobStatus = z.input<typeof jobStatusView>;

const OVERDUE_SECONDS = 180;

/** Reads what workers have recorded, since the web server doesn't load the jobs. Jobs in trouble come first. */
export async function listJobStatuses(db: Db): Promise<JobStatus[]> {
  const rows = await db.jobStatus.findMany({ orderBy: { name: "asc" } });
  const now = await databaseNow(db);
  const isInTrouble = ({ status }: JobStatus) => Number(status === "failing" || status === "overdue");
  return rows
    .map(({ name, summary, everySeconds, createdAt, succeededAt, failedAt, error }): JobStatus => {
      const isFailing = failedAt && (!succeededAt || failedAt >= succeededAt);
      const isOverdue = +now - +(succeededAt ?? createdAt) > (everySeconds + OVERDUE_SECONDS) * 1000;
      return {
        name,
        summary: readMessage(summary),
        status: isFailing ? "failing" : isOverdue ? "overdue" : succeededAt ? "ok" : "not_run",
        lastSuccessAt: succeededAt,
        lastError: failedAt && { message: readMessage(error!), at: failedAt },
      };
    })
    .toSorted((a, b) => isInTrouble(b) - isInTrouble(a));
}
