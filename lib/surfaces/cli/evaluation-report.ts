import { type Design, type JudgedAnswer, type Side, whyUnscored } from "@/lib/engine/evaluation/rounds";
import { MIN_CASES } from "@/lib/features/evaluations/shared/statistics";
import { summarize, type Summary } from "@/lib/features/evaluations/shared/summary";
import { inEnglish } from "@/lib/platform/messages/translator";

import { plural } from "./wording";

export interface EvaluationResult {
  skill: string;
  file: string;
  name: string;
  passed: boolean;
  problems: string[];
  /** For --json, on a skill's first result. */
  evaluation?: Summary;
}

const SIDE_NAMES: Record<Side, string> = {
  baseline: "no skill",
  live: "the earlier version",
  candidate: "this version",
};
const VERDICTS = { better: "clearly better", worse: "clearly worse", unclear: "no clear difference" };

const percent = (share: number) => `${Math.round(share * 100)}%`;
const points = (share: number) => `${share > 0 ? "+" : ""}${Math.round(share * 100)}`;

/** Sums of fractions are inexact, and a pass rate that equals the floor passes. */
const ROUNDING = 1e-9;

/** The checks that can fail the command, and a table of the pass rates. */
export function reportEvaluation(
  skill: string,
  design: Design,
  answers: JudgedAnswer[],
  floor: number | null,
) {
  const evaluation = summarize(
    design,
    answers.map((answer) => ({ ...answer, ...answer.usage })),
  );
  const { sides, comparisons } = evaluation;
  const check = (name: string, problem: string | false): EvaluationResult => ({
    skill,
    file: "evals",
    name,
    passed: !problem,
    problems: problem ? [problem] : [],
  });

  // Not the skill's fault, but a case without a score could hide a regression.
  const gap = answers.find(
    ({ side, caseIndex }) => sides.find((each) => each.side === side)!.caseScores[caseIndex] === null,
  );
  const results: EvaluationResult[] = [
    {
      ...check(
        "every case could be evaluated",
        !!gap && `Case ${gap.caseIndex + 1} has no score. ${inEnglish(whyUnscored(gap))}`,
      ),
      evaluation,
    },
  ];
  const lines = sides.map(({ side, passRate, tokensPerAnswer, unscored }) => {
    const rate = passRate
      ? `${percent(passRate.value).padStart(4)} (${percent(passRate.low)} to ${percent(passRate.high)}), ${tokensPerAnswer} tokens an answer`
      : "no score";
    return `${SIDE_NAMES[side].padEnd(20)} ${rate}${unscored > 0 ? `, ${plural(unscored, "answer")} left out` : ""}`;
  });
  for (const { against, difference } of comparisons) {
    if (!difference) continue;
    const { verdict, value, low, high, cases } = difference;
    const size = `${points(value)} points (${points(low)} to ${points(high)})`;
    const tooFew = cases < MIN_CASES ? `. A clear difference takes at least ${MIN_CASES} cases` : "";
    lines.push(`Against ${SIDE_NAMES[against]}: ${VERDICTS[verdict]}, ${size}${tooFew}.`);
    results.push(
      check(
        `it is not clearly worse than ${SIDE_NAMES[against]}`,
        verdict === "worse" && `The difference is ${size}.`,
      ),
    );
  }
  const { modelJudged, assertions } = evaluation.expectations;
  if (modelJudged > 0)
    lines.push(
      `The model judged ${modelJudged} of ${plural(modelJudged + assertions, "expectation")}, and can be wrong.`,
    );
  const { passRate } = sides.at(-1)!;
  if (floor !== null && passRate)
    results.push(
      check(
        `its pass rate is at least ${percent(floor)}`,
        passRate.value < floor - ROUNDING && `The pass rate is ${(passRate.value * 100).toFixed(1)}%.`,
      ),
    );
  const heading = `Pass rates of ${skill}, with 95% intervals (${plural(design.cases.length, "case")}, ${plural(design.repeats, "time")} each):`;
  return { results, table: `${[heading, ...lines].join("\n  ")}\n\n` };
}
