// The answers that approved effects got, for the later effects that carry their ids.

import { get } from "es-toolkit/compat";

import type { Json } from "@/lib/platform/json/json";

import type { Effect, Variable } from "../effect";
import type { Receipt } from "../receipt";
import { matchEffect, type Variation } from "./match-effect";
import { toAnswerId } from "./sample-answers";

type AnswerVariable = Variable & { kind: "answer" };
type SentAnswer = { read: () => Json; receipt: Receipt };

const answerVariablesOf = ({ fields = [] }: Effect) =>
  fields.flatMap(({ variables = [] }) => variables.filter((each) => each.kind === "answer"));

/**
 * Concurrent calls that are alike in all but their variables are admitted in any order. So an effect may carry the
 * answer to a twin of the call that it depends on, as long as each answer stands for one call only.
 */
export class SentAnswers {
  /** By the index of the approved effect under which the call was admitted. */
  readonly #answers = new Map<number, SentAnswer>();
  /** From the index that a variable names, to the index of the answer that it was first found to carry. */
  readonly #bound = new Map<number, number>();
  readonly #taken = new Set<number>();
  readonly #twins = new Map<number, number[]>();

  constructor(private readonly approved: Effect[]) {}

  add(index: number, answer: SentAnswer): void {
    this.#answers.set(index, answer);
  }

  idsFor(variable: AnswerVariable, withTwins: boolean): string[] {
    return this.#candidates(variable, withTwins).flatMap((index) => this.#idIn(index, variable) ?? []);
  }

  /** Returns the answers that an admitted effect carries, each with the effect that got it. */
  bind(variations: Variation[]): { effect: Effect; receipt: Receipt }[] {
    return variations.flatMap(({ variable, now }) => {
      if (variable.kind !== "answer") return [];
      const carried = (withTwins: boolean) =>
        this.#candidates(variable, withTwins).find((index) => this.#idIn(index, variable) === now);
      const index = carried(false) ?? carried(true);
      if (index === undefined) return [];
      this.#bound.set(variable.effect, index);
      this.#taken.add(index);
      return { effect: this.approved[index]!, receipt: this.#answers.get(index)!.receipt };
    });
  }

  #idIn(index: number, { path }: AnswerVariable): string | null {
    return toAnswerId(get(this.#answers.get(index)?.read(), path));
  }

  #candidates({ effect }: AnswerVariable, withTwins: boolean): number[] {
    if (this.#bound.has(effect)) return [this.#bound.get(effect)!];
    return (withTwins ? this.#twinsOf(effect) : [effect]).filter((index) => !this.#taken.has(index));
  }

  #twinsOf(index: number): number[] {
    const one = this.approved[index];
    const covers = (a: Effect, b: Effect) => answerVariablesOf(a).length === 0 && matchEffect(a, b);
    const isTwin = (other: Effect) => other === one || (one && covers(one, other) && covers(other, one));
    const twins = this.#twins.get(index) ?? this.approved.flatMap((other, at) => (isTwin(other) ? at : []));
    this.#twins.set(index, twins);
    return twins;
  }
}
