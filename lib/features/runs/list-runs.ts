import { z } from "zod";

import { databaseNow } from "@/lib/platform/database/database";
import { flag, text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byLastItem, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { messageView } from "@/lib/platform/messages/message-view";

import { explainDifference, metricFilters, toMetricFilter } from "./shared/metric-filters";
import { visibleRuns } from "./shared/run-access";
import { toRunSummary, withoutPayloads, withStatus } from "./shared/run-lists";
import { runStatus, runSummary } from "./shared/run-view";

export const listRuns = defineQuery({
  name: "runs.list",
  summary: "List the runs that you may see, newest first.",
  route: "GET /runs",
  permission: "runs.readOwn",
  input: z.object({
    skill: text(300).optional(),
    schedule: text(100).optional(),
    status: runStatus.optional(),
    ...metricFilters.shape,
    mine: flag.default(false),
    ...byLastItem(/^run_\w+$/),
  }),
  output: pageOf(runSummary).extend({
    notice: messageView.nullable().describe("With `kind`, why the list may differ from the usage metric"),
  }),
  async handle({ skill, schedule, status, mine, limit, cursor, ...filters }, { db, person }) {
    const now = await databaseNow(db);
    // Prisma's own cursor would skip a row if the last run seen no longer matches the filter.
    const last = cursor ? await db.run.findUnique({ where: { id: cursor }, select: { number: true } }) : null;
    const runs = await db.run.findMany({
      where: {
        ...visibleRuns(person),
        skillId: skill,
        ...(schedule && { scheduleId: schedule, trigger: "schedule" }),
        requesterId: mine ? person.id : undefined,
        AND: [withStatus(status, now), await toMetricFilter(db, filters)],
        number: { lt: last?.number },
      },
      ...withoutPayloads,
      orderBy: { number: "desc" },
      take: limit + 1,
    });
    const page = toPage(
      runs.map((run) => toRunSummary(run, now)),
      limit,
      (run) => run.id,
    );
    return { ...page, notice: explainDifference(person, { ...filters, skill }) };
  },
});
