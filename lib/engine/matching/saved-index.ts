// The contents of a `SkillIndex` in a form that is quick to store and to read back.

import { createYielder } from "@/lib/platform/yielder";

import { HEAD_MASK, Postings } from "./postings";

export interface SavedPostings {
  terms: string[];
  /** Where each term's part of `pairs` ends. */
  ends: number[];
  pairs: Int32Array<ArrayBuffer>;
}

export interface SavedIndex {
  postings: SavedPostings;
  words: [word: string, slots: number[]][];
  lengths: number[];
  exclusions: { slot: number; terms: string[] }[];
  isInChinese: boolean[];
}

/** Each slot's new number. A slot that is left out has none. */
export type Renumbering = (number | undefined)[];

/** Entries may be added to the index meanwhile. They have no new number, so they are left out. */
export async function packPostings(
  byTerm: Map<string, Postings>,
  newSlots: Renumbering,
): Promise<SavedPostings> {
  let length = 0;
  for (const { end } of byTerm.values()) length += end;
  const [terms, ends, pairs] = [new Array<string>(), new Array<number>(), new Int32Array(length)];
  const yieldIfDue = createYielder();
  let used = 0;
  for (const [term, { data, end }] of byTerm) {
    for (let at = 0; at < end; at += 2) {
      const slot = newSlots[data[at]!];
      if (slot === undefined) continue;
      pairs[used++] = slot;
      pairs[used++] = data[at + 1]!;
    }
    if (used === (ends.at(-1) ?? 0)) continue;
    terms.push(term);
    ends.push(used);
    await yieldIfDue();
  }
  return { terms, ends, pairs: pairs.subarray(0, used) };
}

export function* unpackPostings({ terms, ends, pairs }: SavedPostings): Generator<[string, Postings]> {
  for (const [at, term] of terms.entries()) {
    const postings = new Postings(pairs.subarray(ends[at - 1] ?? 0, ends[at]));
    for (let next = 1; next < postings.end && !postings.isInHead; next += 2)
      postings.isInHead = (postings.data[next]! & HEAD_MASK) !== 0;
    yield [term, postings];
  }
}
