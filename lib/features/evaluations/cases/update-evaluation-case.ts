import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { authorizeCase, caseFields } from "../internal/console-case";

export const updateEvaluationCase = defineMutation({
  name: "evaluationCases.update",
  summary: "Change a case that was added in the console. Earlier evaluations keep it as it was.",
  route: "PUT /evaluation-cases/{id}",
  permission: "runs.start",
  input: z.object({ id, ...caseFields }),
  output: z.object({ id: z.string() }),
  async handle({ id, prompt, expectations }, context) {
    await authorizeCase(context.tx, context, id);
    await context.tx.evaluationCase.updateMany({
      where: { id },
      data: { prompt, expectations: JSON.stringify(expectations) },
    });
    return { result: { id }, audit: {} };
  },
});
