// `npm run bench:verdicts`: how often an evaluation calls a difference clear, on simulated answers.

import { mean, range } from "es-toolkit";

import { estimateDifference } from "@/lib/features/evaluations/shared/statistics";

const TRIALS = 20_000;
const REPEATS = 3;
const CASE_COUNTS = [3, 4, 5, 10, 20, 50];

const chance = (rate: number) => Number(Math.random() < rate);
const score = (rate: number, expectations = 1) => mean(range(REPEATS * expectations).map(() => chance(rate)));

/** Each gives one case's scores for two versions. */
const SCENARIOS: Record<string, () => [number, number]> = {
  "Equal: repeats are independent": () => [score(0.5), score(0.5)],
  "Equal: repeats are identical": () => [chance(0.5), chance(0.5)],
  "Equal: each version suits different cases": () => [score(Math.random(), 4), score(Math.random(), 4)],
  "Equal: cases differ in difficulty": () => {
    const rate = Math.random();
    return [score(rate, 4), score(rate, 4)];
  },
  "90% against 70%, four expectations": () => [score(0.9, 4), score(0.7, 4)],
  "90% against 40%, four expectations": () => [score(0.9, 4), score(0.4, 4)],
};

function shareOfClear(scenario: () => [number, number], cases: number): string {
  const clear = range(TRIALS).filter(() => {
    const pairs = range(cases).map(scenario);
    const [ours, theirs] = [pairs.map(([first]) => first), pairs.map(([, second]) => second)];
    return estimateDifference(ours, theirs)!.verdict !== "unclear";
  });
  return `${((100 * clear.length) / TRIALS).toFixed(1)}%`;
}

console.log(`| Cases | ${CASE_COUNTS.join(" | ")} |`);
for (const [name, scenario] of Object.entries(SCENARIOS))
  console.log(`| ${name} | ${CASE_COUNTS.map((cases) => shareOfClear(scenario, cases)).join(" | ")} |`);
