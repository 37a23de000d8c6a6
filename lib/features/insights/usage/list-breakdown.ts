import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { clientLabel } from "@/lib/platform/kernel/clients";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { costView } from "../costs/shared/cost";
import { sumCostsBy } from "../costs/shared/sum-costs";
import { sumMetricsBy } from "../internal/sum-metrics";
import { usageMetrics } from "./shared/metrics";
import { selectUsageRows, usageFilter } from "./shared/usage-filter";

const breakdownItem = usageMetrics.extend({
  /** skill@version, a namespace, an email address or a client. */
  key: z.string(),
  label: z.string(),
  cost: costView.nullable(),
});

export const listBreakdown = defineQuery({
  name: "stats.listBreakdown",
  summary:
    "List a period's metrics for each version, namespace, person or client that has any, most called first.",
  route: "GET /stats/breakdown",
  permission: "skills.read",
  input: usageFilter.extend({
    by: z.enum(["version", "namespace", "person", "client"]).default("namespace"),
    ...byOffset,
  }),
  output: pageOf(breakdownItem),
  async handle({ by, limit, cursor, ...asked }, { db, person }) {
    const { rows } = await selectUsageRows(db, person, asked, by);
    const column = by === "namespace" ? Prisma.sql`namespace` : Prisma.sql`key`;
    const ranked = await db.$queryRaw<{ name: string }[]>`
      SELECT ${column} AS name FROM daily_figures WHERE ${rows}
      GROUP BY 1 ORDER BY sum(calls) DESC, sum(loads) DESC, name LIMIT ${limit + 1} OFFSET ${cursor}`;
    const { items, nextCursor } = toPage(ranked, limit, () => cursor + limit);
    const names = items.map(({ name }) => name);
    const shown = Prisma.sql`${rows} AND ${column} = ANY(${names})`;
    const [metricsOf, costOf] = [await sumMetricsBy(db, shown, column), await sumCostsBy(db, shown, column)];
    const people = by === "person" ? await db.user.findMany({ where: { id: { in: names } } }) : [];
    return {
      nextCursor,
      items: names.map((name) => {
        const user = people.find(({ id }) => id === name);
        const label = by === "client" ? translatorOf(person)(clientLabel(name)) : name;
        return {
          ...metricsOf(name),
          cost: costOf(name),
          key: user?.email ?? name,
          label: user?.name ?? label,
        };
      }),
    };
  },
});
