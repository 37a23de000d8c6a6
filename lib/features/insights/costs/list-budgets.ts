import { z } from "zod";

import { namespacesWhere } from "@/lib/platform/kernel/access";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { budgetView, unsafeReadBudgets } from "./shared/budget";

export const listBudgets = defineQuery({
  name: "budgets.list",
  summary: "List each namespace's monthly token budget, and how much of it is used.",
  route: "GET /budgets",
  permission: "skills.read",
  input: z.object({ namespace: text(64).optional() }),
  output: z.object({ items: z.array(budgetView) }),
  handle: async ({ namespace }, { db, person }) => ({
    items: await unsafeReadBudgets(db, namespacesWhere(person, "skills.read", namespace)),
  }),
});
