import { ModelError } from "@/lib/engine/model/model";
import { database, type Db, Prisma } from "@/lib/platform/database/database";
import { reservedOf, withReservation } from "@/lib/platform/database/reservations";
import { msg } from "@/lib/platform/messages/message";

import { spentObstacle, unsafeReadBudgets } from "../shared/budget";

/**
 * Makes a model call, which must record its tokens before it returns. While the calls under way could use up the
 * budget, it waits for them, so that only one call can pass the limit and none is refused before it.
 */
export async function withinBudget<Result>(
  namespace: string,
  maxTokens: number,
  signal: AbortSignal,
  call: () => Promise<Result>,
): Promise<Result> {
  if (!(await database().tokenBudget.count({ where: { namespace } }))) return call();
  const subject = `token budget ${namespace}`;
  async function hasRoom(tx: Db): Promise<boolean> {
    // In this order, a call that ends between the two reads is counted twice rather than missed.
    const [{ reserved }] = await tx.$queryRaw<[{ reserved: number }]>`
      SELECT ${reservedOf(Prisma.sql`${subject}`)} AS reserved`;
    const budget = (await unsafeReadBudgets(tx, [namespace]))[0]!;
    const obstacle = spentObstacle(budget);
    if (obstacle) throw new ModelError(obstacle);
    return budget.usedTokens + reserved < (budget.monthlyTokens ?? Infinity);
  }
  return withReservation({ subject, amount: maxTokens, hasRoom, signal }, call).catch((error: unknown) => {
    if (!signal.aborted || error !== signal.reason) throw error;
    throw new ModelError(
      msg(
        "token_budget_reserved",
        "Other model calls were using the rest of the token budget of {namespace}, so this one was not sent.",
        { namespace },
      ),
    );
  });
}
