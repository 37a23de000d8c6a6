// Turns a skill's text into TF-IDF vectors. A term's rarity is counted in the skill's own namespace, which every
// reader of the skill can see.

import { withWhenToUse } from "@/lib/engine/bundle/manifest/invocation";

import { splitDescription } from "./exclusions";
import { countIn } from "./postings";
import { isFiller } from "./query";
import { SMOOTHING_SKILLS } from "./scope";
import { INDEXED_LENGTH, type SkillIndex, type SkillText } from "./skill-index";
import { isChinese, tokenize, wordsIn } from "./tokens";

/** A word in the name, the description or an example counts as this many in the instructions. */
const HEAD_WEIGHT = 2;
/** A word that occurs n times weighs n to this power. */
const DAMPING = 0.7;
const DAMPED = Float64Array.from({ length: 512 }, (_, count) => count ** DAMPING);
/** How many of a skill's heaviest terms are looked up to find its candidates. */
const KEY_TERMS = 60;

/** A unit vector, with its terms in ascending order. */
export interface TermVector {
  terms: Int32Array;
  weights: Float32Array;
}

export interface WeightedText {
  /** The name and the description, without "not for" clauses. */
  head: TermVector;
  /** The head, the examples and the instructions. */
  whole: TermVector;
  /** The length of `whole` before it was made a unit vector, for each square root of a word in the index. */
  scale: number;
  isChinese: boolean;
}

export function cosine(a: TermVector, b: TermVector): number {
  let sum = 0;
  for (let ours = 0, theirs = 0; ours < a.terms.length && theirs < b.terms.length;) {
    const order = a.terms[ours]! - b.terms[theirs]!;
    if (order === 0) sum += a.weights[ours]! * b.weights[theirs]!;
    if (order <= 0) ours++;
    if (order >= 0) theirs++;
  }
  return sum;
}

export class TermWeights {
  readonly #terms: string[] = [];
  readonly #ids = new Map<string, number>();
  /** A cache: stemming the same words again would take most of the time. */
  readonly #idsByWord = new Map<string, number[]>();
  /** For each term, how many skills have it in each namespace. */
  readonly #holders: Map<number, number>[] = [];
  /** Each slot's namespace, as a number from 1. Slots that don't count have 0. */
  readonly #groups: Int32Array;
  readonly #groupIds = new Map<string, number>();
  readonly #sizes = [0];

  constructor(
    private readonly index: SkillIndex,
    skills: Iterable<{ slot: number; namespace: string }>,
  ) {
    this.#groups = new Int32Array(index.size);
    for (const { slot, namespace } of skills) {
      if (!this.#groupIds.has(namespace)) this.#groupIds.set(namespace, this.#sizes.push(0) - 1);
      this.#groups[slot] = this.#groupIds.get(namespace)!;
      this.#sizes[this.#groups[slot]]!++;
    }
  }

  weigh(skill: SkillText & { namespace: string }): WeightedText {
    const counts = new Map<number, number>();
    let length = 0;
    const count = (text: string, weight: number) => {
      for (const word of wordsIn(text))
        for (const id of this.#idsOf(word)) {
          counts.set(id, (counts.get(id) ?? 0) + weight);
          length++;
        }
    };
    const toVector = () => {
      const terms = Int32Array.from(counts.keys()).toSorted();
      const weights = Float32Array.from(
        terms,
        (id) => counts.get(id)! ** DAMPING * this.#rarityOf(id, skill.namespace),
      );
      const norm = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
      return { terms, weights: weights.map((weight) => weight / norm), norm };
    };
    count(`${skill.name}\n${splitDescription(withWhenToUse(skill)).wanted}`, HEAD_WEIGHT);
    const head = toVector();
    count(skill.examples.join("\n"), HEAD_WEIGHT);
    count(skill.instructions.slice(0, INDEXED_LENGTH), 1);
    const whole = toVector();
    const chinese = whole.terms.filter((id) => isChinese(this.#terms[id]!));
    return {
      head,
      whole,
      scale: whole.norm / Math.sqrt(length),
      isChinese: 3 * chinese.length > whole.terms.length,
    };
  }

  /** Roughly each slot's cosine with this text, from the index alone. It depends on no third namespace. */
  estimateCosines({ head, whole, scale }: WeightedText, namespace: string): Float64Array {
    const estimates = new Float64Array(this.#groups.length);
    for (const vector of [head, whole])
      for (const { id, weight } of this.#heaviest(vector, KEY_TERMS / (vector === head ? 4 : 1))) {
        const { data, end } = this.index.postings.get(this.#terms[id]!) ?? { data: [], end: 0 };
        const factor = (weight * this.#rarityOf(id, namespace)) / scale;
        for (let at = 0; at < end && data[at]! < estimates.length; at += 2) {
          const counts = data[at + 1]!;
          const inHead = countIn(counts, 0) + countIn(counts, 1) + countIn(counts, 2);
          estimates[data[at]!]! += factor * DAMPED[HEAD_WEIGHT * inHead + countIn(counts, 3)]!;
        }
      }
    return estimates.map((estimate, slot) => estimate && estimate / Math.sqrt(this.lengthOf(slot)));
  }

  /** The terms that both vectors have, those that add most to their cosine first. */
  sharedTerms(a: TermVector, b: TermVector): string[] {
    const theirs = new Map(Array.from(b.terms, (id, at) => [id, b.weights[at]!]));
    const weights = a.weights.map((weight, at) => weight * (theirs.get(a.terms[at]!) ?? 0));
    return this.#heaviest({ terms: a.terms, weights }, Infinity).map(({ id }) => this.#terms[id]!);
  }

  /** Ties go by the term's text, so that they don't depend on which other skills were read. */
  #heaviest({ terms, weights }: TermVector, limit: number): { id: number; weight: number }[] {
    return Array.from(terms, (id, at) => ({ id, weight: weights[at]! }))
      .filter(({ weight }) => weight > 0)
      .toSorted((a, b) => b.weight - a.weight || (this.#terms[a.id]! < this.#terms[b.id]! ? -1 : 1))
      .slice(0, limit);
  }

  /** How many terms the index has for a skill. */
  lengthOf(slot: number): number {
    const { index } = this;
    return (
      index.lengthOf(slot, 0) + index.lengthOf(slot, 1) + index.lengthOf(slot, 2) + index.lengthOf(slot, 3)
    );
  }

  #idsOf(word: string): number[] {
    let ids = this.#idsByWord.get(word);
    if (ids) return ids;
    // A copy, since a slice of a text would keep all of that text in memory.
    const copy = Buffer.from(word).toString();
    ids = tokenize(copy).flatMap(({ term }) => {
      if (isFiller(term)) return [];
      if (!this.#ids.has(term)) this.#ids.set(term, this.#terms.push(term) - 1);
      return this.#ids.get(term)!;
    });
    // A run of Chinese is a whole phrase, which seldom comes again.
    if (ids.length <= 2) this.#idsByWord.set(copy, ids);
    return ids;
  }

  #rarityOf(id: number, namespace: string): number {
    while (this.#holders.length <= id)
      this.#holders.push(this.#countHolders(this.#terms[this.#holders.length]!));
    const group = this.#groupIds.get(namespace) ?? 0;
    return Math.log((this.#sizes[group]! + SMOOTHING_SKILLS) / (this.#holders[id]!.get(group) ?? 1));
  }

  #countHolders(term: string): Map<number, number> {
    const { data, end } = this.index.postings.get(term) ?? { data: [], end: 0 };
    const [counts, holders] = [this.#sizes.map(() => 0), new Map<number, number>()];
    for (let at = 0; at < end; at += 2) counts[this.#groups[data[at]!] ?? 0]!++;
    for (const [group, count] of counts.entries()) if (group > 0 && count > 0) holders.set(group, count);
    return holders;
  }
}
