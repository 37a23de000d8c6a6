import { z } from "zod";

import { takeLock } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { caseFields } from "../internal/console-case";
import { authorizeTarget, nameOfTarget, namesOneTarget, targetFields } from "../internal/target";
import { caseEditObstacle, ownerOfCases, whereConsoleCases } from "../internal/target-cases";

export const addEvaluationCase = defineMutation({
  name: "evaluationCases.add",
  summary: "Add a case to a skill's or a draft's evaluations, without changing its files.",
  route: "POST /evaluation-cases",
  permission: "runs.start",
  input: z.object({ ...targetFields, ...caseFields }).check(namesOneTarget),
  output: z.object({ id: z.string() }),
  target: nameOfTarget,
  async handle({ prompt, expectations, ...input }, context) {
    const { tx, person } = context;
    // Publishing a draft takes this lock too, so it can't miss the new case.
    if (input.draft) await takeLock(tx, `draft ${input.draft}`);
    const target = await authorizeTarget(tx, context, input);
    const obstacle = caseEditObstacle(person, target);
    if (obstacle) throw obstacle;

    await takeLock(tx, `evaluation cases of ${target.skillId ?? input.draft}`);
    const fields = { prompt, expectations: JSON.stringify(expectations) };
    const others = await tx.evaluationCase.findMany({ where: whereConsoleCases(target) });
    // A copy would count as a second, independent case.
    const same = others.find(
      (other) => other.prompt === prompt && other.expectations === fields.expectations,
    );
    if (same) return { result: same, audit: null };
    const max = LIMITS.evaluationCases;
    if (others.length >= max)
      throw new Refusal(
        "conflict",
        msg(
          "evaluation_cases_full",
          "A skill can have at most {max} cases from the console. Delete one first.",
          { max },
        ),
      );
    const { id } = await tx.evaluationCase.create({
      data: { id: newId("case"), ...ownerOfCases(target), ...fields },
    });
    return { result: { id }, audit: { after: { id } } };
  },
});
