// The part of an index that one reader can see.

import { HEAD_MASK, type Postings } from "./postings";

/** Added to the catalog's size, so that a term still has weight in a tiny catalog where every skill has it. */
export const SMOOTHING_SKILLS = 20;

/** Term rarity and lengths use only these entries, so hidden skills affect no score. */
export interface IndexScope {
  includes: Uint8Array;
  size: number;
  averageLengths: number[];
  /** The share of the entries that have substantial instructions. */
  depth: number;
  /** The weight of one occurrence in each weighted field of each entry. Longer fields have lower weights. */
  fieldWeights: Float64Array;
  /** A cache for the terms that have been searched for. */
  rarities: Map<Postings, number>;
}

/** Normalized IDF: about 1 for a term in only one skill. Half comes from heads alone, as instructions mention everything. */
export function rarityOf(postings: Postings, { includes, size, rarities }: IndexScope): number {
  const known = rarities.get(postings);
  if (known !== undefined) return known;
  const { data, end } = postings;
  let anywhere = 0;
  let inHead = 0;
  for (let at = 0; at < end; at += 2) {
    if (!includes[data[at]!]) continue;
    anywhere++;
    if (data[at + 1]! & HEAD_MASK) inHead++;
  }
  const inverse = (count: number) => Math.log(1 + (size + SMOOTHING_SKILLS - count + 0.5) / (count + 0.5));
  const rarity = (inverse(anywhere) + inverse(inHead)) / (2 * inverse(1));
  rarities.set(postings, rarity);
  return rarity;
}
