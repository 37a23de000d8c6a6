import { budgetSpent } from "@/lib/engine/model/budget-spent";
import { notify } from "@/lib/features/notifications/shared/notify";
import { type Db, takeLock } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { peopleWithPermission } from "@/lib/platform/kernel/people";
import { msg, phrase } from "@/lib/platform/messages/message";

import { type BudgetStatus, unsafeReadBudgets } from "../shared/budget";

const noticeOf = ({ resetsOn, status }: BudgetStatus) => `${resetsOn} ${status}`;

/** Notifies once a month when a budget is nearly used, and once when it is used up. */
export const notifyOfBudgets = defineJob({
  name: "budgets.notify",
  summary: phrase("Notify a namespace's admins and publishers when its token budget runs low."),
  everySeconds: 10,
  due: async (db) => (await findUnannounced(db)).map(({ namespace }) => ({ id: namespace })),
  async handle({ id: namespace }, { tx }) {
    await takeLock(tx, `token budget ${namespace}`);
    const [budget] = await findUnannounced(tx, namespace);
    if (!budget) return;
    await tx.tokenBudget.update({ where: { namespace }, data: { lastNotice: noticeOf(budget) } });
    const { status, usedTokens, resetsOn } = budget;
    const monthlyTokens = budget.monthlyTokens!;
    const recipients = await peopleWithPermission(tx, "skills.publish", namespace);
    await notify(
      tx,
      recipients.map(({ id }) => id),
      {
        kind: "budget_low",
        namespace,
        link: `/usage/costs?namespace=${namespace}`,
        ...(status === "spent"
          ? {
              title: msg("budget_spent_title", "{namespace} has used up its token budget", { namespace }),
              body: budgetSpent(namespace, monthlyTokens, resetsOn),
            }
          : {
              title: msg("budget_low_title", "{namespace} has used most of its token budget", { namespace }),
              body: msg(
                "budget_low_body",
                "{used, number} of {budget, number} tokens are used. At the limit, model calls are refused until {day}, unless an admin raises the budget.",
                { used: usedTokens, budget: monthlyTokens, day: resetsOn },
              ),
            }),
      },
    );
    const after = { status, usedTokens, monthlyTokens };
    return { audit: { action: "budgets.notify", target: namespace, namespace, after } };
  },
});

async function findUnannounced(db: Db, namespace?: string): Promise<BudgetStatus[]> {
  const stored = await db.tokenBudget.findMany({ where: { namespace } });
  if (stored.length === 0) return [];
  const announced = new Map(stored.map((row) => [row.namespace, row.lastNotice]));
  const budgets = await unsafeReadBudgets(db, [...announced.keys()]);
  return budgets.filter((each) => each.status !== "ok" && noticeOf(each) !== announced.get(each.namespace));
}
