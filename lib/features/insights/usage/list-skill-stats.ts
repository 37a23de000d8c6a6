import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { LIMITS } from "@/lib/platform/limits";

import { costView } from "../costs/shared/cost";
import { sumCostsBy } from "../costs/shared/sum-costs";
import { sumMetricsBy } from "../internal/sum-metrics";
import { activityView, readActivity } from "./internal/daily-activity";
import { usageMetrics } from "./shared/metrics";
import { selectUsageRows, usageFilter } from "./shared/usage-filter";

const { sql } = Prisma;

const skillStats = usageMetrics.extend({ ...activityView.shape, cost: costView.nullable() });

export const listSkillStats = defineQuery({
  name: "stats.listSkills",
  summary: "List each skill's metrics for a period, most called first.",
  route: "GET /stats/skills",
  permission: "skills.read",
  input: usageFilter.extend({ skills: z.array(text(300)).max(LIMITS.pageSize).optional(), ...byOffset }),
  output: pageOf(skillStats),
  async handle({ limit, cursor, skills: named, ...asked }, { db, person }) {
    const { period, rows } = await selectUsageRows(db, person, asked, "skill");
    const only = named ?? (asked.skill ? [asked.skill] : null);
    const among = (column: Prisma.Sql) => (only ? sql`AND ${column} = ANY(${only})` : Prisma.empty);
    const ranked = await db.$queryRaw<{ id: string }[]>`
      SELECT id FROM skills LEFT JOIN (
        SELECT skill_id AS id, sum(calls) AS calls, sum(loads) AS loads
        FROM daily_figures WHERE ${rows} ${among(sql`skill_id`)} GROUP BY 1
      ) used USING (id)
      WHERE namespace = ANY(${namespacesWhere(person, "skills.read", asked.namespace)}) ${among(sql`id`)}
        ${asked.person || asked.client ? sql`AND calls IS NOT NULL` : Prisma.empty}
      ORDER BY coalesce(calls, 0) DESC, coalesce(loads, 0) DESC, id LIMIT ${limit + 1} OFFSET ${cursor}`;
    const { items, nextCursor } = toPage(ranked, limit, () => cursor + limit);

    const shown = sql`${rows} AND skill_id = ANY(${items.map(({ id }) => id)})`;
    const [metricsOf, costOf, activityOf] = await Promise.all([
      sumMetricsBy(db, shown, sql`skill_id`),
      sumCostsBy(db, shown, sql`skill_id`),
      readActivity(db, shown, period),
    ]);
    return {
      nextCursor,
      items: items.map(({ id }) => ({ ...metricsOf(id), ...activityOf(id), cost: costOf(id) })),
    };
  },
});
