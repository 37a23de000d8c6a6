import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";

import { activityView, readActivity } from "./internal/daily-activity";
import { selectUsageRows, usageFilter } from "./shared/usage-filter";

export type SkillActivity = z.output<typeof activityView>;

/** For the catalog, which shows too little of `stats.listSkills` to wait for its percentiles and costs. */
export const listSkillActivity = defineQuery({
  name: "stats.listActivity",
  summary: "Get some skills' daily calls and loads, and their success rate, in the default period.",
  permission: "skills.read",
  input: z.object({ skills: z.array(text(300)).max(LIMITS.pageSize) }),
  output: z.object({ items: z.array(activityView) }),
  async handle({ skills }, { db, person }) {
    const { period, rows } = await selectUsageRows(db, person, usageFilter.parse({}), "skill");
    const activityOf = await readActivity(db, Prisma.sql`${rows} AND skill_id = ANY(${skills})`, period);
    return { items: skills.map(activityOf) };
  },
});
