import { mean, meanBy } from "es-toolkit";
import { z } from "zod";

import { type Design, type Side, SIDES } from "@/lib/engine/evaluation/rounds";

import { estimateDifference, estimatePassRate } from "./statistics";

const estimate = z.object({
  value: z.number(),
  low: z.number().describe("The 95% interval's lower end"),
  high: z.number(),
  cases: z.number().describe("How many cases it rests on"),
});

export const summaryView = z.object({
  expectations: z.object({ modelJudged: z.number(), assertions: z.number() }).describe("Over all cases"),
  sides: z.array(
    z.object({
      side: z.enum(SIDES),
      passRate: estimate.nullable(),
      caseScores: z.array(z.number().nullable()),
      answers: z.number(),
      unscored: z.number().describe("Answers that are left out, because the model or the judge failed"),
      tokensPerAnswer: z.number().nullable().describe("Without the judge's"),
    }),
  ),
  comparisons: z
    .array(
      z.object({
        against: z.enum(SIDES),
        difference: estimate.extend({ verdict: z.enum(["better", "worse", "unclear"]) }).nullable(),
      }),
    )
    .describe("The candidate against each other side, the live version first"),
});
export type Summary = z.output<typeof summaryView>;

interface ScoredAnswer {
  side: Side;
  caseIndex: number;
  score: number | null;
  inputTokens: number;
  outputTokens: number;
}

export function summarize(
  { cases, sides }: Pick<Design, "cases" | "sides">,
  answers: ScoredAnswer[],
): Summary {
  const results = sides.map((side) => {
    const own = answers.filter((answer) => answer.side === side);
    const scored = own.filter(({ score }) => score !== null);
    const caseScores = cases.map((_, at) => {
      const scores = scored.filter(({ caseIndex }) => caseIndex === at).map(({ score }) => score!);
      return scores.length > 0 ? mean(scores) : null;
    });
    const tokens = meanBy(scored, ({ inputTokens, outputTokens }) => inputTokens + outputTokens);
    return {
      side,
      passRate: estimatePassRate(caseScores),
      caseScores,
      answers: own.length,
      unscored: own.length - scored.length,
      tokensPerAnswer: scored.length > 0 ? Math.round(tokens) : null,
    };
  });
  const candidate = results.find(({ side }) => side === "candidate")!;
  const expectations = cases.flatMap((each) => each.expectations);
  const modelJudged = expectations.filter(({ type }) => type === "model").length;
  return {
    expectations: { modelJudged, assertions: expectations.length - modelJudged },
    sides: results,
    comparisons: results
      .filter((other) => other !== candidate)
      .map(({ side, caseScores }) => ({
        against: side,
        difference: estimateDifference(candidate.caseScores, caseScores),
      }))
      .toReversed(),
  };
}
