import { z } from "zod";

import { LIMITS } from "@/lib/base/limits";
import { text } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/kernel/paging";

import { FIGURES, type Figures, figures, period, withCalls } from "./calls";

const skillStats = figures.extend({
  skill: z.string(),
  /** Calls on each day, oldest first. */
  daily: z.array(z.number()),
  /** Uses inside agents, which report no outcome. */
  loads: z.number(),
});

export type SkillStats = z.output<typeof skillStats>;

/** A few failures are needed, since one bad input says little about a skill. */
export function isFailing({ calls, succeeded }: Figures): boolean {
  return calls - succeeded >= 3 && succeeded / calls < 0.8;
}

export const listSkillStats = defineQuery({
  name: "stats.listSkills",
  summary: "Give each skill's calls, loads, success rate and latency, most called first.",
  route: "GET /stats/skills",
  permission: "skills.read",
  input: z.object({ ...period, skills: z.array(text(300)).max(LIMITS.pageSize).optional(), ...byOffset }),
  output: pageOf(skillStats),
  async handle({ limit, cursor, ...selection }, { db, person }) {
    const rows = await db.$queryRaw<SkillStats[]>`
      ${withCalls(person, selection)}, ranked AS (
        SELECT visible.id AS skill, ${FIGURES}, coalesce(min(by_skill.loads), 0) AS loads
        FROM visible LEFT JOIN calls ON calls.skill_id = visible.id
        LEFT JOIN (SELECT skill_id, sum(loads)::int AS loads FROM loaded GROUP BY 1) by_skill ON by_skill.skill_id = visible.id
        GROUP BY visible.id ORDER BY calls DESC, loads DESC, skill
        LIMIT ${limit + 1} OFFSET ${cursor}
      ), series AS (
        SELECT skill, array_agg(coalesce(counted.calls, 0) ORDER BY day) AS daily
        FROM ranked CROSS JOIN days
        LEFT JOIN (SELECT skill_id AS skill, day, count(*)::int AS calls FROM calls GROUP BY 1, 2) counted USING (skill, day)
        GROUP BY skill
      )
      SELECT * FROM ranked JOIN series USING (skill) ORDER BY calls DESC, loads DESC, skill`;
    return toPage(rows, limit, () => cursor + limit);
  },
});
