import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { authorizeCase } from "../internal/console-case";

export const deleteEvaluationCase = defineMutation({
  name: "evaluationCases.delete",
  summary: "Delete a case that was added in the console. Earlier evaluations keep it.",
  route: "DELETE /evaluation-cases/{id}",
  permission: "runs.start",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, context) {
    await authorizeCase(context.tx, context, id);
    await context.tx.evaluationCase.deleteMany({ where: { id } });
    return { result: { id }, audit: {} };
  },
});
