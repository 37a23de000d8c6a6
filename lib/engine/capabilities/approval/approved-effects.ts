// The guard: a real run sends an effect only if it is one of those that were approved, and sends each at most once.

import type { Json } from "@/lib/platform/json/json";

import { MINUTE_MS, readTime } from "../content/times";
import type { Effect } from "../effect";
import type { Receipt } from "../receipt";
import { keepsIdsOverPause } from "../sql/repeat-insert";
import { CannotContinue, EffectHeld } from "./interruptions";
import type { Journal } from "./journal";
import { isOpaque } from "./mark-variables";
import { matchEffect, type Variation } from "./match-effect";
import { SentAnswers } from "./sent-answers";

const CLOCK_TOLERANCE_MS = 2 * MINUTE_MS;

export interface ApprovalTerms {
  effects: Effect[];
  /** The approver explicitly allowed all that the skill is granted. */
  allowsEverything: boolean;

  journal: Journal;
  /** Whether a dry run, started now, comes to every effect that the run has already had. */
  keepsToItsPath: () => Promise<boolean>;
}

export interface AdmittedEffect {
  /** With its variables marked, so that it is recognized if the run starts again. */
  effect: Effect;
  onAnswer: (read: () => Json, receipt: Receipt) => void;
}

export class ApprovedEffects {
  readonly #unsent: Map<number, Effect>;
  readonly #answers: SentAnswers;
  #keepsToItsPath: Promise<boolean> | undefined;

  constructor(private readonly terms: ApprovalTerms) {
    this.#unsent = new Map(terms.effects.entries());
    this.#answers = new SentAnswers(terms.effects);
  }

  get unsent(): Effect[] {
    return [...this.#unsent.values()];
  }

  /** Throws `EffectHeld` unless the effect may be sent. */
  async admit(effect: Effect): Promise<AdmittedEffect> {
    const { allowsEverything, journal } = this.terms;
    const admitted = this.#take(effect, false) ?? this.#take(effect, true);
    if (!journal.hasEffectsToReplay) {
      if (!admitted && !allowsEverything) throw new EffectHeld(effect);
      return admitted ?? { effect, onAnswer() {} };
    }
    // Even if everything is allowed, this could be an earlier effect with other content, which would then happen twice.
    if (!admitted) throw new EffectHeld(effect);
    // Either concurrent calls have come in another order, or the run has left out something that it did before.
    if (!(await (this.#keepsToItsPath ??= this.terms.keepsToItsPath()))) throw CannotContinue.onAnotherPath();
    return admitted;
  }

  #take(actual: Effect, withTwins: boolean): AdmittedEffect | null {
    for (const [index, approved] of this.#unsent) {
      const match = matchEffect(approved, actual, {
        allows: (variation) => this.#allows(variation),
        answersOf: (variable) => this.#answers.idsFor(variable, withTwins),
      });
      if (!match) continue;
      const carried = this.#answers.bind(match.variations);
      if (carried.some((source) => this.#couldOutliveItsRow(actual, source)))
        throw CannotContinue.beforeRowIdLeaves();
      this.#unsent.delete(index);
      return {
        effect: match.effect,
        onAnswer: (read, receipt) => this.#answers.add(index, { read, receipt }),
      };
    }
    return null;
  }

  /** A pause would give another id to the row whose id this effect carries, and the effect can't be taken back. */
  #couldOutliveItsRow(effect: Effect, source: { effect: Effect; receipt: Receipt }): boolean {
    if (this.terms.allowsEverything || effect.capability === "database.write") return false;
    return source.receipt.awaitsCommit && !keepsIdsOverPause(source.effect);
  }

  #allows({ variable, was, now }: Variation): boolean {
    const { journal } = this.terms;
    if (now === was || variable.kind === "answer") return true;
    if (variable.kind !== "time") return !journal.wasGiven(now) && (variable.kind === "id" || isOpaque(now));
    const time = readTime(now) - variable.offset;
    return time > journal.startedAt - CLOCK_TOLERANCE_MS && time < Date.now() + CLOCK_TOLERANCE_MS;
  }
}
