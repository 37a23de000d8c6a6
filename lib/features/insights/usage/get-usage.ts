import { z } from "zod";

import { Prisma, type Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { daysOf, periodView } from "@/lib/platform/kernel/days";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { sumMetricsBy } from "../internal/sum-metrics";
import { callMetrics, usageMetrics, ratio, type Ratio, ratioOf } from "./shared/metrics";
import { selectUsageRows, type UsageFilter, usageFilter } from "./shared/usage-filter";

const usage = periodView.extend({
  total: usageMetrics,
  days: z.array(callMetrics.extend({ day: z.string(), loads: z.number() })),
  /** The pass rate today, whatever the period. Null when filtering by version, person or client. */
  goldenCases: ratio.nullable(),
});

export type Usage = z.output<typeof usage>;

export const getUsage = defineQuery({
  name: "stats.getUsage",
  summary: "Get a period's total metrics, and its calls, loads and latency for each day.",
  route: "GET /stats/days",
  permission: "skills.read",
  input: usageFilter,
  output: usage,
  async handle(asked, { db, person }) {
    const { period, rows } = await selectUsageRows(db, person, asked);
    // Each row counts for its day, and for the total, which has no name.
    const [on, goldenCases] = await Promise.all([
      sumMetricsBy(db, rows, Prisma.sql`unnest(ARRAY['', day::text])`),
      goldenCasePassRate(db, person, asked),
    ]);
    return {
      ...period,
      total: on(""),
      days: daysOf(period).map((day) => ({ ...on(day), day })),
      goldenCases,
    };
  },
});

async function goldenCasePassRate(db: Db, reader: Person, asked: UsageFilter): Promise<Ratio | null> {
  const { namespace, skill = null, version, person, client } = asked;
  if (version || person || client) return null;
  const [{ passed, total }] = await db.$queryRaw<[{ passed: number; total: number }]>`
    SELECT coalesce(sum(passed), 0)::int AS passed, coalesce(sum(total), 0)::int AS total FROM (
      SELECT DISTINCT ON (skill_id) passed, total FROM golden_tallies
      WHERE split_part(skill_id, '/', 1) = ANY(${namespacesWhere(reader, "skills.read", namespace)})
        AND skill_id = coalesce(${skill}, skill_id)
      ORDER BY skill_id, at DESC
    ) latest`;
  return ratioOf(passed, total);
}
