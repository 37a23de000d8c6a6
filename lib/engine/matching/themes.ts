// Groups similar requests by the terms that they share and, where they have vectors, by meaning.

import { maxBy } from "es-toolkit";

import { addToGroup } from "@/lib/platform/group-by";
import { createYielder } from "@/lib/platform/yielder";

import type { VectorSpace } from "./meaning";
import { isFiller, parseQuery } from "./query";
import { isChinese } from "./tokens";

/** A request states its intent early. The rest is usually the content to work on. */
const READ_LENGTH = 200;
const MIN_SIMILARITY = 0.4;
/** New requests are compared only with a group's first few, so that a group can't drift to another subject. */
const SEEDS_PER_GROUP = 5;

/** Where both requests have vectors. Chosen so that groups are about as pure as they are by words alone. */
const WEIGHTS = { meaning: 0.62, words: 0.27 };

interface Seed<Item> {
  group: Item[];
  vector?: Float32Array;
}

/** Each item is in one group, and keeps its order there. */
export async function groupByTheme<Item extends { request: string; vector?: Float32Array }>(
  items: Item[],
  space?: VectorSpace | null,
): Promise<Item[][]> {
  const [groups, seeds, yieldIfDue] = [new Array<Item[]>(), new Array<Seed<Item>>(), createYielder()];
  const seedsByTerm = new Map<string, { seed: Seed<Item>; weight: number }[]>();
  for (const item of items) {
    const weights = toTermVector(item.request);
    const byWords = new Map<Seed<Item>, number>();
    for (const [term, weight] of weights)
      for (const { seed, weight: theirs } of seedsByTerm.get(term) ?? [])
        byWords.set(seed, (byWords.get(seed) ?? 0) + weight * theirs);
    const byMeaning = item.vector && space?.similarityTo(item.vector);
    const similarityTo = (seed: Seed<Item>) => {
      const words = byWords.get(seed) ?? 0;
      return byMeaning && seed.vector
        ? WEIGHTS.meaning * byMeaning(seed.vector) + WEIGHTS.words * words
        : words;
    };
    const nearest = maxBy(byMeaning ? seeds : [...byWords.keys()], similarityTo);
    const group =
      nearest && similarityTo(nearest) >= MIN_SIMILARITY ? nearest.group : groups[groups.push([]) - 1]!;
    await yieldIfDue();
    if (group.push(item) > SEEDS_PER_GROUP) continue;
    const seed = { group, vector: item.vector };
    seeds.push(seed);
    for (const [term, weight] of weights) addToGroup(seedsByTerm, term, { seed, weight });
  }
  return groups;
}

/** Returns a unit vector. Chinese terms come with their translations, so that both languages can share a group. */
function toTermVector(request: string): [term: string, weight: number][] {
  const terms = parseQuery(request.slice(0, READ_LENGTH))
    .filter(({ term, origin }) => origin !== "related" && !isFiller(term) && !/^\d+$/.test(term))
    // Chinese pairs overlap, so two make one word.
    .map(({ term, weight }) => ({ term, weight: isChinese(term) ? weight / 2 : weight }));
  const length = Math.hypot(...terms.map(({ weight }) => weight));
  return terms.map(({ term, weight }) => [term, weight / length]);
}
