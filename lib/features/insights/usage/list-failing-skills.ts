import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { selectUsageRows, usageFilter } from "./shared/usage-filter";

/** One bad input says little about a skill. */
const MIN_FAILURES = 3;
const MIN_SUCCESS_RATE = 0.8;
const MAX_LISTED = 4;

/** For the overview. */
export const listFailingSkills = defineQuery({
  name: "stats.listFailing",
  summary: "Name the most called skills that often failed in the last 7 days.",
  permission: "skills.read",
  input: z.object({}),
  output: z.object({
    items: z.array(z.object({ skill: z.string(), calls: z.number(), successRate: z.number() })),
  }),
  async handle(_, { db, person }) {
    const { rows } = await selectUsageRows(db, person, usageFilter.parse({ days: 7 }), "skill");
    // Only the skills that failed at all are summed.
    const items = await db.$queryRaw<{ skill: string; calls: number; successRate: number }[]>`
      SELECT skill, calls, succeeded::float / calls AS "successRate" FROM (
        SELECT skill_id AS skill, sum(calls)::int AS calls, sum(succeeded) AS succeeded FROM daily_figures
        WHERE ${rows} AND skill_id = ANY(ARRAY(SELECT skill_id FROM daily_figures WHERE ${rows} AND calls > succeeded))
        GROUP BY 1
      ) used
      WHERE calls - succeeded >= ${MIN_FAILURES} AND succeeded::float / nullif(calls, 0) < ${MIN_SUCCESS_RATE}::float
      ORDER BY calls DESC, skill LIMIT ${MAX_LISTED}`;
    return { items };
  },
});
