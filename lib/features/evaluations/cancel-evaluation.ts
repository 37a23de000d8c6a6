import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { findEvaluation } from "./internal/stored-evaluation";
import { mayCancel } from "./shared/evaluation-view";

export const cancelEvaluation = defineMutation({
  name: "evaluations.cancel",
  summary: "Cancel an evaluation. The answers so far are kept.",
  route: "POST /evaluations/{id}/cancel",
  permission: "runs.start",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, { tx, authorize, person }) {
    const { evaluation } = await authorize(findEvaluation(tx, id, person));
    if (!mayCancel(person, evaluation))
      throw new Refusal(
        "forbidden",
        msg(
          "evaluation_not_yours",
          "Only the person who started an evaluation and publishers can cancel it.",
        ),
      );
    const reason = msg("evaluation_cancelled_by", "{name} cancelled it.", { name: person.name });
    const { count } = await tx.evaluation.updateMany({
      where: { id, status: "running" },
      data: { status: "cancelled", reason: writeMessage(reason) },
    });
    return { result: { id }, audit: count > 0 ? {} : null };
  },
});
