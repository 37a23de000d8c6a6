import { sum } from "es-toolkit";
import { z } from "zod";

import { type Db, Prisma, queryPlain } from "@/lib/platform/database/database";
import { daysOf, type Period } from "@/lib/platform/kernel/days";

import { ratioOf, usageMetrics } from "../shared/metrics";

export const activityView = usageMetrics.pick({ calls: true, loads: true, successRate: true }).extend({
  skill: z.string(),
  /** Calls and loads on each day, oldest first. */
  daily: z.array(z.number()),
  dailyLoads: z.array(z.number()),
});

type Day = [index: number, calls: number, loads: number, succeeded: number];

/** Reads the daily metrics that match `rows`, without their histograms. Returns a lookup by skill. */
export async function readActivity(
  db: Db,
  rows: Prisma.Sql,
  period: Period,
): Promise<(skill: string) => z.output<typeof activityView>> {
  const used = await queryPlain<{ skill: string; days: Day[] }[]>(
    db,
    Prisma.sql`
    SELECT skill_id AS skill,
      json_agg(json_build_array(day - ${period.from}::date, calls, loads, succeeded)) AS days
    FROM daily_figures WHERE ${rows} GROUP BY 1`,
  );
  const [zeros, daysBySkill] = [
    daysOf(period).map(() => 0),
    new Map(used.map(({ skill, days }) => [skill, days])),
  ];
  return (skill) => {
    const [daily, dailyLoads] = [[...zeros], [...zeros]];
    let successes = 0;
    for (const [index, calls, loads, succeeded] of daysBySkill.get(skill) ?? []) {
      daily[index] = calls;
      dailyLoads[index] = loads;
      successes += succeeded;
    }
    const calls = sum(daily);
    return {
      skill,
      calls,
      loads: sum(dailyLoads),
      successRate: ratioOf(successes, calls).rate,
      daily,
      dailyLoads,
    };
  };
}
