// An evaluation goes in rounds. A round asks one case once on every side, so one that stops early is still balanced.

import { sumBy } from "es-toolkit";

import type { AgentOutcome } from "@/lib/engine/model/agent-loop";
import { ModelError } from "@/lib/engine/model/model";
import { LIMITS } from "@/lib/platform/limits";
import { type Message, msg } from "@/lib/platform/messages/message";

import type { Judgement } from "./assertions";
import { type EvaluationCase, needsJudge } from "./cases";
import { judgeAnswer } from "./judge";

/** No skill, the live version, and the version or draft that is evaluated. */
export const SIDES = ["baseline", "live", "candidate"] as const;
export type Side = (typeof SIDES)[number];

export function sidesOf(hasLive: boolean): Side[] {
  return SIDES.filter((side) => hasLive || side !== "live");
}

export interface Design {
  cases: EvaluationCase[];
  sides: Side[];
  repeats: number;
}

export interface JudgedAnswer extends AgentOutcome {
  caseIndex: number;
  repeat: number;
  side: Side;
  /** In the order of the case's expectations. Empty after an error. */
  judgements: Judgement[];
  /** Why the model gave no answer. */
  error: Message | null;
  /** The weighted share of the expectations that were met. Null unless all of them were judged. */
  score: number | null;
}

interface Runner {
  ask: (side: Side, evaluationCase: EvaluationCase) => Promise<AgentOutcome>;
  /** Wraps the judging of an answer. */
  aroundJudge?: (side: Side, judge: () => Promise<Judgement[]>) => Promise<Judgement[]>;
  signal: AbortSignal;
}

/** An answer takes one call, and one more for each step. The judge takes one for all of an answer's expectations. */
export function countCalls({ cases, sides, repeats }: Design): { least: number; most: number } {
  const answers = cases.length * sides.length * repeats;
  const least = answers + cases.filter(needsJudge).length * sides.length * repeats;
  return { least, most: least + answers * LIMITS.trySteps };
}

/** After this many rounds in a row without a score, more calls would be wasted. */
const MAX_FRUITLESS_ROUNDS = 3;

/** Yields each round's answers, from `firstRound` on. Throws a `ModelError` if the model keeps failing. */
export async function* runRounds(
  design: Design,
  runner: Runner,
  firstRound = 0,
): AsyncGenerator<JudgedAnswer[]> {
  const { cases, sides, repeats } = design;
  let fruitless = 0;
  for (let round = firstRound; round < cases.length * repeats; round++) {
    const place = { caseIndex: round % cases.length, repeat: Math.floor(round / cases.length) };
    const settled = await Promise.allSettled(
      sides.map(async (side) => ({
        ...place,
        side,
        ...(await answerCase(cases[place.caseIndex]!, side, runner)),
      })),
    );
    const answers = settled.map((each) => {
      if (each.status === "rejected") throw each.reason;
      return each.value;
    });
    yield answers;
    fruitless = answers.some(({ score }) => score !== null) ? 0 : fruitless + 1;
    if (fruitless === MAX_FRUITLESS_ROUNDS)
      throw new ModelError(
        msg("evaluation_fruitless", "Several answers in a row could not be scored. {cause}", {
          cause: whyUnscored(answers[0]!),
        }),
      );
  }
}

export function whyUnscored({ error, judgements }: Pick<JudgedAnswer, "error" | "judgements">): Message {
  return error ?? judgements.find(({ passed }) => passed === null)!.reason!;
}

async function answerCase(evaluationCase: EvaluationCase, side: Side, runner: Runner) {
  const { ask, signal, aroundJudge = (_, judge) => judge() } = runner;
  try {
    const outcome = await ask(side, evaluationCase);
    const judgements = await aroundJudge(side, () => judgeAnswer(evaluationCase, outcome, signal));
    return { ...outcome, judgements, error: null, score: scoreOf(evaluationCase, judgements) };
  } catch (error) {
    signal.throwIfAborted();
    if (!ModelError.is(error)) throw error;
    const usage = { inputTokens: 0, outputTokens: 0 };
    return {
      answer: "",
      steps: [],
      usage,
      stoppedBy: null,
      judgements: [],
      error: error.reason,
      score: null,
    };
  }
}

/** A score from only some expectations could not be compared with the other sides' scores. */
export function scoreOf({ expectations }: EvaluationCase, judgements: Judgement[]): number | null {
  if (judgements.some(({ passed }) => passed === null)) return null;
  const met = expectations.filter((_, at) => judgements[at]!.passed);
  return sumBy(met, ({ weight }) => weight) / sumBy(expectations, ({ weight }) => weight);
}
