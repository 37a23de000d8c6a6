import { type Db, Prisma } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import { sumOf } from "../../internal/sum-metrics";
import { selectUsageRows, usageFilter } from "./usage-filter";

const { sql } = Prisma;

const [CALLS, LOADS, SUCCEEDED] = [sumOf("calls"), sumOf("loads"), sumOf("succeeded")];
const RANKINGS = {
  use: sql`HAVING ${CALLS} + ${LOADS} > 0 ORDER BY ${CALLS} + ${LOADS} DESC`,
  success: sql`HAVING ${CALLS} > 0 ORDER BY ${SUCCEEDED}::float / ${CALLS} DESC, ${CALLS} DESC`,
};

/** The ids of the reader's skills that have the metric in the default period, best first. */
export async function rankSkills(
  db: Db,
  reader: Person,
  by: keyof typeof RANKINGS,
  namespace?: string,
): Promise<string[]> {
  const { rows } = await selectUsageRows(db, reader, usageFilter.parse({ namespace }), "skill");
  const [{ ids }] = await db.$queryRaw<[{ ids: string[] }]>`
    SELECT to_json(ARRAY(
      SELECT skill_id FROM daily_figures WHERE ${rows} GROUP BY 1 ${RANKINGS[by]}, skill_id COLLATE "C"
    )) AS ids`;
  return ids;
}
