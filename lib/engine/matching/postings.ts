const COUNT_BITS = 6;
const MAX_COUNT = 63;
const SATURATION = 2;
/** A match on a translated term counts for less if the skill is itself written in Chinese. */
const TRANSLATION_FOR_CHINESE = 0.5;

/** Selects the counts in an entry's "head": its name, description and examples. */
export const HEAD_MASK = 2 ** (3 * COUNT_BITS) - 1;

/** A term's counts in all of an entry's fields are packed into one number. */
export const countIn = (counts: number, field: number) => (counts >> (field * COUNT_BITS)) & MAX_COUNT;

export interface TermWeighting {
  /** For each entry, the weight of one occurrence in its name, description, examples and instructions. */
  fieldWeights: Float64Array;
  /** The score of an entry that has the term in a "not for" clause, and not in its head. */
  ifRuledOut: number;
  /** For a translated term, which entries are in Chinese. Null for other terms. */
  isDiscounted: boolean[] | null;
}

/** An entry's BM25F score for one term. Most of a search's time is spent here, so the loop over fields is unrolled. */
export function termScore(
  slot: number,
  counts: number,
  { fieldWeights, ifRuledOut, isDiscounted }: TermWeighting,
): number {
  const first = 4 * slot;
  let frequency = countIn(counts, 3) * fieldWeights[first + 3]!;
  if (counts & HEAD_MASK) {
    frequency += countIn(counts, 0) * fieldWeights[first]!;
    frequency += countIn(counts, 1) * fieldWeights[first + 1]!;
    frequency += countIn(counts, 2) * fieldWeights[first + 2]!;
  } else if (countIn(counts, 4)) return ifRuledOut;
  const fit = frequency / (SATURATION + frequency);
  return isDiscounted?.[slot] ? fit * TRANSLATION_FOR_CHINESE : fit;
}

/** The entries that contain a term, as (slot, counts) pairs. A large catalog has millions, so this is a flat array. */
export class Postings {
  data: Int32Array;
  end: number;

  /** Whether some entry has the term in its name, its description or an example. */
  isInHead = false;

  constructor(pairs?: Int32Array) {
    this.data = pairs ?? new Int32Array(2);
    this.end = pairs?.length ?? 0;
  }

  /** Counts one occurrence. `slot` must be the newest entry. */
  count(slot: number, field: number): void {
    if (this.end === 0 || this.data[this.end - 2] !== slot) {
      if (this.end === this.data.length) {
        const larger = new Int32Array(2 * Math.ceil(0.75 * this.end));
        larger.set(this.data);
        this.data = larger;
      }
      this.data[this.end] = slot;
      this.end += 2;
    }
    const one = 1 << (field * COUNT_BITS);
    if (countIn(this.data[this.end - 1]!, field) < MAX_COUNT) this.data[this.end - 1]! += one;
    if (one & HEAD_MASK) this.isInHead = true;
  }

  isLastInHead(slot: number): boolean {
    return this.data[this.end - 2] === slot && (this.data[this.end - 1]! & HEAD_MASK) !== 0;
  }

  /** Those of the other term's entries that have this term in their head. */
  inHeadAmong(other: Postings): Set<number> {
    const slots = new Set<number>();
    for (let ours = 0, theirs = 0; ours < this.end && theirs < other.end;) {
      const difference = this.data[ours]! - other.data[theirs]!;
      if (difference === 0 && this.data[ours + 1]! & HEAD_MASK) slots.add(this.data[ours]!);
      if (difference <= 0) ours += 2;
      if (difference >= 0) theirs += 2;
    }
    return slots;
  }

  countsOf(slot: number): number {
    for (let at = 0; at < this.end; at += 2) if (this.data[at] === slot) return this.data[at + 1]!;
    return 0;
  }
}
