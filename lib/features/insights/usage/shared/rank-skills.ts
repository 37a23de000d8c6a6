import { type Db, Prisma } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import { selectUsageRows, usageFilter } from "./usage-filter";

const { sql } = Prisma;

const RANKINGS = {
  use: sql`HAVING sum(calls + loads) > 0 ORDER BY sum(calls + loads) DESC`,
  success: sql`HAVING sum(calls) > 0 ORDER BY sum(succeeded)::float / sum(calls) DESC, sum(calls) DESC`,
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
