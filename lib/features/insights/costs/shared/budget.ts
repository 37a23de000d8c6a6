import { z } from "zod";

import { budgetSpent } from "@/lib/engine/model/budget-spent";
import { type Db, Prisma } from "@/lib/platform/database/database";
import { today } from "@/lib/platform/kernel/days";
import type { Message } from "@/lib/platform/messages/message";

/** The share of a budget at which its namespace is warned. */
const WARNING_SHARE = 0.8;

/** A namespace's tokens in the present calendar month, in the instance's time zone. */
export const budgetView = z.object({
  namespace: z.string(),
  monthlyTokens: z.number().nullable().describe("Null if the namespace has no budget"),
  usedTokens: z.number(),
  status: z.enum(["ok", "warning", "spent"]),
  resetsOn: z.string().describe("The first day of the next month"),
});

export type BudgetStatus = z.output<typeof budgetView>;

/** By default, of every namespace that has a budget. */
export async function unsafeReadBudgets(db: Db, namespaces?: string[]): Promise<BudgetStatus[]> {
  const start = Prisma.sql`date_trunc('month', ${(await today(db)).day}::timestamp)`;
  const rows = await db.$queryRaw<Omit<BudgetStatus, "status">[]>`
    SELECT name AS namespace, monthly_tokens::float AS "monthlyTokens",
      to_char(${start} + interval '1 month', 'YYYY-MM-DD') AS "resetsOn",
      (
        SELECT coalesce(sum(input_tokens + output_tokens), 0)::float FROM daily_tokens
        WHERE facet = 'all' AND skill_id = '' AND day >= ${start}::date AND daily_tokens.namespace = name
      ) AS "usedTokens"
    FROM namespaces LEFT JOIN token_budgets ON namespace = name
    WHERE ${namespaces ? Prisma.sql`name = ANY(${namespaces})` : Prisma.sql`monthly_tokens IS NOT NULL`}
    ORDER BY monthly_tokens IS NULL, name`;
  return rows.map((row) => ({ ...row, status: statusOf(row.usedTokens, row.monthlyTokens ?? Infinity) }));
}

function statusOf(used: number, budget: number): BudgetStatus["status"] {
  if (used >= budget) return "spent";
  return used / budget >= WARNING_SHARE ? "warning" : "ok";
}

/** Why no model can be called for this namespace now. Null if one can. */
export async function budgetObstacle(db: Db, namespace: string): Promise<Message | null> {
  if (!(await db.tokenBudget.count({ where: { namespace } }))) return null;
  const [budget] = await unsafeReadBudgets(db, [namespace]);
  return budget ? spentObstacle(budget) : null;
}

export function spentObstacle({ namespace, status, monthlyTokens, resetsOn }: BudgetStatus): Message | null {
  return status === "spent" ? budgetSpent(namespace, monthlyTokens!, resetsOn) : null;
}
