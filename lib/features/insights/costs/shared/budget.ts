import { type Db, Prisma } from "@/lib/platform/database/database";
import { today } from "@/lib/platform/kernel/days";
import { type Message, msg } from "@/lib/platform/messages/message";

/** A namespace's tokens in the present calendar month, in the instance's time zone. */
export interface BudgetStatus {
  namespace: string;
  /** Null if the namespace has no budget. */
  monthlyTokens: number | null;
  usedTokens: number;
  /** The first day of the next month. */
  resetsOn: string;
}

export async function unsafeReadBudgets(db: Db, namespaces: string[]): Promise<BudgetStatus[]> {
  const start = Prisma.sql`date_trunc('month', ${(await today(db)).day}::timestamp)`;
  return db.$queryRaw`
    SELECT name AS namespace, monthly_tokens::float AS "monthlyTokens",
      to_char(${start} + interval '1 month', 'YYYY-MM-DD') AS "resetsOn",
      (
        SELECT coalesce(sum(input_tokens + output_tokens), 0)::float FROM daily_tokens
        WHERE facet = 'all' AND skill_id = '' AND day >= ${start}::date AND daily_tokens.namespace = name
      ) AS "usedTokens"
    FROM namespaces LEFT JOIN token_budgets ON namespace = name
    WHERE name = ANY(${namespaces}) ORDER BY name`;
}

/** Why no model can be called for this namespace now. Null if one can. */
export async function budgetObstacle(db: Db, namespace: string): Promise<Message | null> {
  if (!(await db.tokenBudget.count({ where: { namespace } }))) return null;
  const [{ monthlyTokens, usedTokens, resetsOn }] = (await unsafeReadBudgets(db, [namespace])) as [
    BudgetStatus,
  ];
  if (monthlyTokens === null || usedTokens < monthlyTokens) return null;
  return msg(
    "token_budget_spent",
    "The namespace {namespace} has used its monthly budget of {budget, number} tokens. The budget resets on {day}. An admin can raise it under Usage → Costs.",
    { namespace, budget: monthlyTokens, day: resetsOn },
  );
}
