import { setImmediate as yieldToEventLoop } from "node:timers/promises";

import { tokenize } from "./tokens";

/** Pairs kept for each text, so that the report grows with the catalog and not with its square. */
const NEIGHBOURS = 10;

export interface SimilarPair {
  /** Indexes into the texts, lower first. */
  pair: [number, number];
  /** The cosine of their TF-IDF vectors, above 0 and at most 1. */
  score: number;
}

/** Ranks the pairs of texts that share wording, most alike first. */
export async function rankSimilarPairs(texts: string[]): Promise<SimilarPair[]> {
  const vectors = toUnitVectors(texts);
  const postings = new Map<string, { text: number; weight: number }[]>();
  for (const [text, vector] of vectors.entries()) {
    for (const [term, weight] of vector) {
      if (!postings.has(term)) postings.set(term, []);
      postings.get(term)?.push({ text, weight });
    }
  }

  const pairs = new Map<string, SimilarPair>();
  const scores = new Float64Array(texts.length);
  for (const [text, vector] of vectors.entries()) {
    if (text % 100 === 99) await yieldToEventLoop();
    scores.fill(0);
    for (const [term, weight] of vector) {
      for (const other of postings.get(term) ?? []) scores[other.text]! += weight * other.weight;
    }
    scores[text] = 0;
    for (const other of bestIndexes(scores)) {
      const pair: [number, number] = [Math.min(text, other), Math.max(text, other)];
      pairs.set(pair.join(), { pair, score: Math.min(1, scores[other]!) });
    }
  }
  return [...pairs.values()].toSorted((a, b) => b.score - a.score);
}

function toUnitVectors(texts: string[]): Map<string, number>[] {
  const counts = texts.map((text) => tally(tokenize(text).map((token) => token.term)));
  const textsWith = tally(counts.flatMap((count) => [...count.keys()]));
  return counts.map((count) => {
    // Smoothed, so that two skills alone in a catalog can still be alike.
    const weights = [...count].map(([term, times]) => {
      const rarity = 1 + Math.log((1 + texts.length) / (1 + (textsWith.get(term) ?? 0)));
      return [term, (1 + Math.log(times)) * rarity] as const;
    });
    const length = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight ** 2, 0));
    return new Map(weights.map(([term, weight]) => [term, weight / length]));
  });
}

function tally(terms: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

function bestIndexes(scores: Float64Array): number[] {
  const best: number[] = [];
  let floor = 0;
  for (let index = 0; index < scores.length; index++) {
    if (scores[index]! <= floor) continue;
    best.push(index);
    best.sort((a, b) => scores[b]! - scores[a]!);
    if (best.length > NEIGHBOURS) floor = scores[best.pop()!]!;
  }
  return best;
}
