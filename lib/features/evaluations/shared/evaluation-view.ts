import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { personView } from "@/lib/platform/kernel/inputs";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { designOf, type StoredEvaluation } from "../internal/stored-evaluation";
import type { Target } from "../internal/target";
import { summarize, summaryView } from "./summary";

export const evaluationView = summaryView.extend({
  id: z.string(),
  status: z.enum(["running", "completed", "cancelled", "stopped"]),
  reason: messageView.nullable().describe("Why it stopped"),
  skill: z.string().nullable(),
  version: z
    .string()
    .nullable()
    .describe("The candidate. Null for a draft that hasn't been published with these files."),
  draft: z.string().nullable(),
  liveVersion: z.string().nullable().describe("The version that was live, if it was compared"),
  digest: z.string().describe("Of the candidate's files"),
  outdated: z
    .boolean()
    .describe("The draft, or the version that was asked about, has other files than it ran on"),
  model: z.string(),
  caseCount: z.number(),
  repeats: z.number(),
  done: z.number().describe("Answers so far"),
  total: z.number(),
  requester: personView,
  createdAt: z.date(),
  mayCancel: z.boolean(),
});
export type EvaluationView = z.output<typeof evaluationView>;

export function mayCancel(person: Person, { requesterId, namespace }: StoredEvaluation): boolean {
  return requesterId === person.id || can(person, "skills.publish", namespace);
}

export async function viewEvaluations(
  db: Db,
  person: Person,
  target: Target,
  evaluations: StoredEvaluation[],
): Promise<z.input<typeof evaluationView>[]> {
  const answers = await db.evaluationAnswer.findMany({
    where: { evaluationId: { in: evaluations.map(({ id }) => id) } },
    omit: { content: true },
  });
  return evaluations.map((evaluation) => {
    const design = designOf(evaluation);
    const own = answers.filter(({ evaluationId }) => evaluationId === evaluation.id);
    return {
      ...evaluation,
      ...summarize(design, own),
      reason: readMessage(evaluation.reason),
      skill: target.skillId ?? null,
      version: evaluation.version?.number ?? null,
      draft: evaluation.draftId,
      liveVersion: evaluation.liveVersion?.number ?? null,
      outdated: evaluation.digest !== target.digest,
      caseCount: design.cases.length,
      done: own.length,
      total: design.cases.length * design.sides.length * design.repeats,
      mayCancel: evaluation.status === "running" && mayCancel(person, evaluation),
    };
  });
}
