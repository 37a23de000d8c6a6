import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { authorizeEvaluation } from "./internal/stored-evaluation";
import { evaluationView, viewEvaluations } from "./shared/evaluation-view";

export const getEvaluation = defineQuery({
  name: "evaluations.get",
  summary: "Get an evaluation's progress, pass rates and verdicts.",
  route: "GET /evaluations/{id}",
  permission: "runs.readOwn",
  input: z.object({ id }),
  output: evaluationView,
  async handle({ id }, context) {
    const { evaluation, target } = await authorizeEvaluation(context.db, context, id);
    return (await viewEvaluations(context.db, context.person, target, [evaluation]))[0]!;
  },
});
