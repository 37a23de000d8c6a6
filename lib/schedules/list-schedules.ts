import { z } from "zod";

import { text } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/kernel/paging";
import { callersOf } from "@/lib/registry/list-dependents";

import { scheduleView, viewSchedules } from "./schedule-view";
import { visibleSchedules, withOwner } from "./stored-schedule";

export const listSchedules = defineQuery({
  name: "schedules.list",
  summary:
    "List the schedules that you may see, soonest first. Given a skill, those that run it or a chain that has it as a step.",
  route: "GET /schedules",
  permission: "runs.readOwn",
  input: z.object({ skill: text(300).optional(), ...byOffset }),
  output: pageOf(scheduleView),
  async handle({ skill, limit, cursor }, { db, person }) {
    const rows = await db.schedule.findMany({
      where: {
        ...visibleSchedules(person),
        skill: skill ? { OR: [{ id: skill }, callersOf(skill)] } : undefined,
      },
      ...withOwner,
      omit: { input: true },
      orderBy: [{ nextAt: "asc" }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    return toPage(await viewSchedules(db, rows), limit, () => cursor + limit);
  },
});
