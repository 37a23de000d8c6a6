import { z } from "zod";

import { judgement } from "@/lib/engine/evaluation/assertions";
import { evaluationCase } from "@/lib/engine/evaluation/cases";
import { type Design, sidesOf } from "@/lib/engine/evaluation/rounds";
import { agentSteps, STOP_CAUSES } from "@/lib/engine/model/agent-steps";
import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import { withSkill } from "@/lib/features/registry/shared/versions";
import type { Db, Prisma } from "@/lib/platform/database/database";
import { readStored } from "@/lib/platform/json/stored-json";
import type { Person } from "@/lib/platform/kernel/actor";
import type { Context } from "@/lib/platform/kernel/operation";
import { storedMessage } from "@/lib/platform/messages/stored";

import { findTarget, readObstacle, type Target, toTarget } from "./target";

export const withVersions = {
  include: { version: withSkill, liveVersion: withSkill, requester: { select: { name: true, email: true } } },
} as const;

export type StoredEvaluation = Prisma.EvaluationGetPayload<typeof withVersions>;

const storedCases = z.array(evaluationCase);

export function designOf({ cases, repeats, liveVersionId }: StoredEvaluation): Design {
  return { cases: readStored(storedCases, cases), sides: sidesOf(liveVersionId !== null), repeats };
}

export const answerContent = z.object({
  answer: z.string(),
  steps: agentSteps,
  stoppedBy: z.enum(STOP_CAUSES).nullable(),
  judgements: z.array(judgement),
  error: storedMessage.nullable(),
});

/** Null unless the person can see its version or draft. */
export async function findEvaluation(db: Db, id: string, person: Person) {
  const evaluation = await db.evaluation.findUnique({ where: { id }, ...withVersions });
  if (!evaluation) return null;
  const { version, draftId } = evaluation;
  const target: Target | null = version
    ? toTarget(version)
    : await findTarget(db, person, { draft: draftId! });
  return target && { evaluation, target, namespace: target.namespace, skillId: target.skillId };
}

export async function authorizeEvaluation(
  db: Db,
  { person, authorize }: Pick<Context, "person" | "authorize">,
  id: string,
) {
  const found = await authorize(findEvaluation(db, id, person));
  const { liveVersion } = found.evaluation;
  const obstacle =
    (await readObstacle(db, person, found.target)) ??
    (liveVersion && (await contentObstacle(db, person, liveVersion)));
  if (obstacle) throw obstacle;
  return found;
}
