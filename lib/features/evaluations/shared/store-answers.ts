import type { JudgedAnswer } from "@/lib/engine/evaluation/rounds";
import type { Db } from "@/lib/platform/database/database";

export async function storeAnswers(db: Db, evaluationId: string, answers: JudgedAnswer[]): Promise<void> {
  await db.evaluationAnswer.createMany({
    data: answers.map(
      ({ caseIndex, repeat, side, score, usage, answer, steps, stoppedBy, judgements, error }) => ({
        evaluationId,
        caseIndex,
        repeat,
        side,
        score,
        ...usage,
        content: JSON.stringify({ answer, steps, stoppedBy, judgements, error }),
      }),
    ),
    skipDuplicates: true,
  });
}
