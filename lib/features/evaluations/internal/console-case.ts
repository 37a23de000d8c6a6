import { expectationsInput, promptInput } from "@/lib/engine/evaluation/cases";
import type { Db } from "@/lib/platform/database/database";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import type { Context } from "@/lib/platform/kernel/operation";

import { authorizeTarget } from "./target";
import { caseEditObstacle } from "./target-cases";

export const caseFields = {
  prompt: promptInput,
  expectations: expectationsInput.meta({ examples: [[{ type: "contains", value: "Total" }]] }),
};

/** Throws unless the person may change this case. */
export async function authorizeCase(
  db: Db,
  context: Pick<Context, "person" | "authorize">,
  id: string,
): Promise<void> {
  const row = await db.evaluationCase.findUnique({ where: { id } });
  if (!row) throw new Refusal("not_found", notFound(id));
  const owner = { skill: row.skillId ?? undefined, draft: row.draftId ?? undefined };
  const target = await authorizeTarget(db, context, owner);
  const obstacle = caseEditObstacle(context.person, target);
  if (obstacle) throw obstacle;
}
