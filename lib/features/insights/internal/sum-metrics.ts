import { type Db, Prisma, queryPlain } from "@/lib/platform/database/database";

import { EMPTY_METRICS, type MeasureCounts, toMetrics, type UsageMetrics } from "../usage/shared/metrics";

/** Sums the daily metrics that match `rows`, grouped by the SQL expression `name`. Returns a lookup by name. */
export async function sumMetricsBy(
  db: Db,
  rows: Prisma.Sql,
  name: Prisma.Sql,
): Promise<(name: string) => UsageMetrics> {
  // A row's bitmap is as long as there were users on its day, and `bit_or` needs them all of one length.
  const sums = await queryPlain<{ name: string; counts: MeasureCounts; people: number }[]>(
    db,
    Prisma.sql`
    WITH nobody AS MATERIALIZED (
      SELECT repeat('0', max(number) + 1)::varbit AS bits FROM users
    ), chosen AS (
      SELECT ${name} AS name, counts, people FROM daily_figures WHERE ${rows}
    ), measures AS (
      SELECT name, key, sum(value::int) AS count FROM chosen, jsonb_each(counts) GROUP BY 1, 2
    )
    SELECT * FROM (SELECT name, json_object_agg(key, count) AS counts FROM measures GROUP BY 1) counted
    JOIN (
      SELECT name, bit_count(bit_or(substring(people || bits FOR length(bits))))::int AS people FROM chosen, nobody GROUP BY 1
    ) users USING (name)`,
  );
  const metrics = new Map(sums.map((sum) => [sum.name, toMetrics(sum.counts, sum.people)]));
  return (wanted) => metrics.get(wanted) ?? EMPTY_METRICS;
}
