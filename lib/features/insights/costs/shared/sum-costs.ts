import { type Db, Prisma } from "@/lib/platform/database/database";

import { CURRENCY_KEY } from "../internal/prices";
import type { Cost } from "./cost";

/**
 * SQL for the cost of the daily tokens that match `rows`, grouped by the expression `name`. Postgres's `numeric` keeps
 * `amount` exact.
 */
export function selectCosts(rows: Prisma.Sql, name: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    SELECT name, sum(calls)::float AS "modelCalls", sum(estimated)::float AS "estimatedCalls",
      sum(read)::float AS "inputTokens", sum(written)::float AS "outputTokens",
      coalesce(sum(read + written) FILTER (WHERE price.input IS NULL), 0)::float AS "unpricedTokens",
      trim_scale(sum(read * price.input + written * price.output) * 0.000001) AS amount
    FROM (
      SELECT ${name} AS name, model, price_revision AS revision, sum(calls) AS calls, sum(estimated_calls) AS estimated,
        sum(input_tokens) AS read, sum(output_tokens) AS written
      FROM daily_tokens WHERE ${rows} GROUP BY 1, 2, 3
    ) used LEFT JOIN model_prices price USING (model, revision)
    GROUP BY 1`;
}

/** The groups that have model calls, most costly first. */
export function rankCosts(db: Db, rows: Prisma.Sql, name: Prisma.Sql, page = Prisma.empty) {
  return db.$queryRaw<(Cost & { name: string })[]>`
    SELECT name, "modelCalls", "estimatedCalls", "inputTokens", "outputTokens", "unpricedTokens", amount::text,
      (SELECT value FROM instance_facts WHERE instance_facts.name = ${CURRENCY_KEY}) AS currency
    FROM (${selectCosts(rows, name)}) costs
    ORDER BY costs.amount DESC NULLS LAST, "inputTokens" + "outputTokens" DESC, name ${page}`;
}

/** Returns a lookup by name, which gives null for a group with no model calls. */
export async function sumCostsBy(
  db: Db,
  rows: Prisma.Sql,
  group: Prisma.Sql,
): Promise<(name: string) => Cost | null> {
  const costs = new Map((await rankCosts(db, rows, group)).map(({ name, ...cost }) => [name, cost]));
  return (name) => costs.get(name) ?? null;
}
