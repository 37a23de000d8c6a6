import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { daysOf } from "@/lib/platform/kernel/days";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { LIMITS } from "@/lib/platform/limits";

import { costView } from "../costs/shared/cost";
import { sumCostsBy } from "../costs/shared/sum-costs";
import { sumMetricsBy, sumOf } from "../internal/sum-metrics";
import { type CallMetrics, usageMetrics } from "./shared/metrics";
import { selectUsageRows, usageFilter } from "./shared/usage-filter";

const { sql } = Prisma;

const skillStats = usageMetrics.extend({
  skill: z.string(),
  cost: costView.nullable(),
  /** Calls and loads on each day, oldest first. */
  daily: z.array(z.number()),
  dailyLoads: z.array(z.number()),
});

export type SkillStats = z.output<typeof skillStats>;

/** Needs at least three failures, since one bad input says little about a skill. */
export function isFailing({ calls, succeeded }: CallMetrics): boolean {
  return calls - succeeded >= 3 && succeeded / calls < 0.8;
}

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
        SELECT skill_id AS id, ${sumOf("calls")} AS calls, ${sumOf("loads")} AS loads
        FROM daily_figures WHERE ${rows} ${among(sql`skill_id`)} GROUP BY 1
      ) used USING (id)
      WHERE namespace = ANY(${namespacesWhere(person, "skills.read", asked.namespace)}) ${among(sql`id`)}
        ${asked.person || asked.client ? sql`AND calls IS NOT NULL` : Prisma.empty}
      ORDER BY coalesce(calls, 0) DESC, coalesce(loads, 0) DESC, id LIMIT ${limit + 1} OFFSET ${cursor}`;
    const { items, nextCursor } = toPage(ranked, limit, () => cursor + limit);

    const shown = sql`${rows} AND skill_id = ANY(${items.map(({ id }) => id)})`;
    const metricsOf = await sumMetricsBy(db, shown, sql`skill_id`);
    const costOf = await sumCostsBy(db, shown, sql`skill_id`);
    const series = await db.$queryRaw<{ id: string; days: string[]; calls: number[]; loads: number[] }[]>`
      SELECT skill_id AS id, array_agg(day::text) AS days,
        array_agg(coalesce((counts -> 'calls')::int, 0)) AS calls, array_agg(coalesce((counts -> 'loads')::int, 0)) AS loads
      FROM daily_figures WHERE ${shown} GROUP BY 1`;
    const [days, seriesOf] = [daysOf(period), new Map(series.map((each) => [each.id, each]))];
    const dailyCounts = (id: string, measure: "calls" | "loads") => {
      const used = seriesOf.get(id);
      const countOn = new Map(used?.days.map((day, index) => [day, used[measure][index]]));
      return days.map((day) => countOn.get(day) ?? 0);
    };
    return {
      nextCursor,
      items: items.map(({ id }) => ({
        ...metricsOf(id),
        skill: id,
        cost: costOf(id),
        daily: dailyCounts(id, "calls"),
        dailyLoads: dailyCounts(id, "loads"),
      })),
    };
  },
});
