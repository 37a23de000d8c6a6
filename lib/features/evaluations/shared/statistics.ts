// The case is the unit of every figure. Repeats of one case resemble each other, so they are averaged first.

import { mean, sumBy } from "es-toolkit";

import { wilsonBound } from "@/lib/features/insights/shared/significance";

/** Each case's mean score from 0 to 1, or null if none of its answers was judged. */
export type CaseScores = (number | null)[];

/** A mean over cases, with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  cases: number;
}

export interface Difference extends Estimate {
  verdict: "better" | "worse" | "unclear";
}

export const DEFAULT_REPEATS = 3;

/** With fewer cases, no difference is large enough to be clear. */
export const MIN_CASES = 3;

/** Added to the sum of squares. Without it, a few cases that happen to agree would seem to have no uncertainty. */
const PRIOR_SQUARES = 0.1;

/** No score between 0 and 1 varies more than a pass or a fail does, so Wilson's interval errs on the wide side. */
export function estimatePassRate(scores: CaseScores): Estimate | null {
  const judged = scores.filter((score) => score !== null);
  if (judged.length === 0) return null;
  const value = mean(judged);
  const counts = { calls: judged.length, succeeded: value * judged.length };
  return {
    value,
    low: Math.max(0, wilsonBound(counts, -1)),
    high: Math.min(1, wilsonBound(counts, 1)),
    cases: judged.length,
  };
}

/** A paired t interval, over the cases that both sides have. */
export function estimateDifference(ours: CaseScores, theirs: CaseScores): Difference | null {
  const gaps = ours.flatMap((score, at) =>
    score === null || theirs[at] === null ? [] : score - theirs[at]!,
  );
  const cases = gaps.length;
  if (cases === 0) return null;
  const value = mean(gaps);
  const squares = sumBy(gaps, (gap) => (gap - value) ** 2) + PRIOR_SQUARES;
  const margin = cases === 1 ? 2 : tQuantile(cases - 1) * Math.sqrt(squares / (cases - 1) / cases);
  const [low, high] = [Math.max(-1, value - margin), Math.min(1, value + margin)];
  return { value, low, high, cases, verdict: low > 0 ? "better" : high < 0 ? "worse" : "unclear" };
}

/** The 97.5th percentile of Student's t. Past the table, the series is right to within 0.005. */
function tQuantile(degrees: number): number {
  return [12.706, 4.303, 3.182, 2.776, 2.571][degrees - 1] ?? 1.96 + 2.4 / degrees + 3 / degrees ** 2;
}
