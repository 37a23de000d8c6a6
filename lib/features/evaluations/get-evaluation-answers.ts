import { z } from "zod";

import { judgement } from "@/lib/engine/evaluation/assertions";
import { evaluationCase } from "@/lib/engine/evaluation/cases";
import { SIDES } from "@/lib/engine/evaluation/rounds";
import { textStep, toolStep } from "@/lib/engine/model/agent-steps";
import { readNullable } from "@/lib/platform/json/stored-json";
import { id, number } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { answerContent, authorizeEvaluation, designOf } from "./internal/stored-evaluation";

const answerView = z.object({
  side: z.enum(SIDES),
  repeat: z.number().describe("Counts from 0"),
  score: z.number().nullable(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  content: answerContent
    .extend({
      steps: z.array(
        z.discriminatedUnion("kind", [textStep, toolStep.extend({ error: messageView.nullable() })]),
      ),
      judgements: z.array(judgement.extend({ reason: messageView.nullable() })),
      error: messageView.nullable(),
    })
    .nullable()
    .describe("Null once the retention period has passed"),
});
export type AnswerView = z.output<typeof answerView>;

export const getEvaluationAnswers = defineQuery({
  name: "evaluations.getAnswers",
  summary: "Get an evaluation's cases, and the answers to one of them with their judgements.",
  route: "GET /evaluations/{id}/answers",
  permission: "runs.readOwn",
  input: z.object({ id, case: number.int().min(0).max(10_000).default(0).describe("The case's index") }),
  output: z.object({ cases: z.array(evaluationCase), answers: z.array(answerView) }),
  async handle({ id, case: caseIndex }, context) {
    const { evaluation } = await authorizeEvaluation(context.db, context, id);
    const rows = await context.db.evaluationAnswer.findMany({
      where: { evaluationId: id, caseIndex },
      orderBy: [{ repeat: "asc" }, { side: "asc" }],
    });
    return {
      cases: designOf(evaluation).cases,
      answers: rows.map((row) => ({ ...row, content: readNullable(answerContent, row.content) })),
    };
  },
});
