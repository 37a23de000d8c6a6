import { z } from "zod";

import { takeLock } from "@/lib/platform/database/database";
import { issue } from "@/lib/platform/errors/zod-errors";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { budgetView, unsafeReadBudgets } from "./shared/budget";

const MAX_MONTHLY_TOKENS = 1e12;
const BAD_COUNT = issue(
  msg("budget_invalid", "Must be a whole number from 0 to {max, number}.", { max: MAX_MONTHLY_TOKENS }),
);
// Text too, so that a form needn't turn a typo into NaN, which JSON would send as null.
const tokenCount = z
  .union([z.number(), z.string().regex(/^\d+$/, BAD_COUNT).transform(Number)], BAD_COUNT)
  .pipe(z.int(BAD_COUNT).min(0, BAD_COUNT).max(MAX_MONTHLY_TOKENS, BAD_COUNT))
  .meta({ examples: [1_000_000] });

export const setBudget = defineMutation({
  name: "budgets.set",
  summary: "Set how many tokens a namespace's model calls may use in a calendar month, or null for no limit.",
  route: "PUT /budgets/{namespace}",
  permission: "settings.manage",
  // An agent that meets the limit must not be able to lift it.
  consoleOnly: true,
  input: z.object({ namespace: namespaceName, monthlyTokens: tokenCount.nullable() }),
  output: budgetView,
  target: ({ namespace }) => namespace,
  async handle({ namespace, monthlyTokens }, { tx, authorizeNamespace }) {
    await authorizeNamespace(namespace);
    await takeLock(tx, `token budget ${namespace}`);
    const read = async () => (await unsafeReadBudgets(tx, [namespace]))[0]!;
    const before = await read();
    if (before.monthlyTokens === monthlyTokens) return { result: before, audit: null };
    // A new row has no last notice, so the new limit gets its own warning.
    await tx.tokenBudget.deleteMany({ where: { namespace } });
    if (monthlyTokens !== null) await tx.tokenBudget.create({ data: { namespace, monthlyTokens } });
    return {
      result: await read(),
      audit: { before: { monthlyTokens: before.monthlyTokens }, after: { monthlyTokens } },
    };
  },
});
