import { z } from "zod";

import { text } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";

import { FIGURES, type Figures, figures, period, timeZone, withCalls } from "./calls";

const usage = z.object({
  total: figures.extend({ loads: z.number() }),
  days: z.array(figures.extend({ day: z.string() })),
  timeZone: z.string(),
});

export type Usage = z.output<typeof usage>;

export const getUsage = defineQuery({
  name: "stats.getUsage",
  summary: "Give calls, success rate and latency for each day and in all, for one skill or every skill.",
  route: "GET /stats/days",
  permission: "skills.read",
  input: z.object({ ...period, skill: text(300).optional() }),
  output: usage,
  async handle({ skill, ...selection }, { db, person }) {
    const [total, ...days] = await db.$queryRaw<[Usage["total"], ...(Figures & { day: string })[]]>`
      ${withCalls(person, { ...selection, skills: skill ? [skill] : undefined })}
      SELECT to_char(day, 'YYYY-MM-DD') AS day, ${FIGURES}, (SELECT coalesce(sum(loads), 0)::int FROM loaded) AS loads
      FROM days LEFT JOIN calls USING (day)
      GROUP BY ROLLUP (days.day) ORDER BY 1 NULLS FIRST`;
    return { total, days, timeZone: timeZone() };
  },
});
