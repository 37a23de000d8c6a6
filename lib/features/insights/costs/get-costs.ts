import { z } from "zod";

import { Prisma } from "@/lib/platform/database/database";
import { daysOf, periodView } from "@/lib/platform/kernel/days";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { selectUsageRows, usageFilter } from "../usage/shared/usage-filter";
import { costView } from "./shared/cost";
import { sumCostsBy } from "./shared/sum-costs";

const costs = periodView.extend({
  total: costView.nullable().describe("Null if no model was called"),
  days: z.array(z.object({ day: z.string(), cost: costView.nullable() })),
});

export type Costs = z.output<typeof costs>;

export const getCosts = defineQuery({
  name: "stats.getCosts",
  summary: "Get the tokens and cost of a period's model calls, in total and for each day.",
  route: "GET /stats/costs",
  permission: "skills.read",
  input: usageFilter,
  output: costs,
  async handle(asked, { db, person }) {
    const { period, rows } = await selectUsageRows(db, person, asked);
    const totalOf = await sumCostsBy(db, rows, Prisma.sql`''`);
    const on = await sumCostsBy(db, rows, Prisma.sql`day::text`);
    return { ...period, total: totalOf(""), days: daysOf(period).map((day) => ({ day, cost: on(day) })) };
  },
});
