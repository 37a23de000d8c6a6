import { Prisma } from "@/lib/platform/database/database";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { costItem, costSelection, readBreakdown } from "./internal/breakdown";

export const listCosts = defineQuery({
  name: "stats.listCosts",
  summary:
    "List a period's tokens and cost for each skill, version, namespace, person, client, purpose or model, most costly first.",
  route: "GET /stats/costs/breakdown",
  permission: "skills.read",
  input: costSelection.extend(byOffset),
  output: pageOf(costItem),
  async handle({ limit, cursor, ...asked }, { db, person }) {
    const { items } = await readBreakdown(db, person, asked, Prisma.sql`LIMIT ${limit + 1} OFFSET ${cursor}`);
    return toPage(items, limit, () => cursor + limit);
  },
});
