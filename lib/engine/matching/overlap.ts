// Finds skills with similar text. For speed, a skill is compared only with those that share a distinctive term.

import { addToGroup } from "@/lib/platform/group-by";
import { createYielder } from "@/lib/platform/yielder";

import { isGloss } from "./glosses";
import { countIn } from "./postings";
import { isFiller } from "./query";
import { type IndexScope, SMOOTHING_SKILLS } from "./scope";
import type { SkillIndex } from "./skill-index";
import { DenseVector, heaviest, NeighbourIndex, toVector, type Vector, type Weighted } from "./vectors";

/** How many of its nearest skills add their terms to a skill's expanded vector. */
const EXPANSION_NEIGHBOURS = 10;
const REPORTED_NEIGHBOURS = 30;
const EXPANSION_WEIGHT = 2;
/** Longer instructions are scaled down to count as much as this many words. */
const BODY_LENGTH = 60;
const DAMPED = Array.from({ length: 64 }, (_, count) => (count ? 1 + Math.log(count) : 0));

export interface SimilarPair {
  /** Two index slots, the lower first. */
  pair: [number, number];
  /** Above 0 and at most 1. */
  score: number;
}

/**
 * A pair's score is the mean of two cosine similarities: of the skills' TF-IDF vectors, and of those vectors expanded
 * with their neighbours' terms. The second finds skills that do the same thing in different words.
 */
export async function findSimilarPairs(index: SkillIndex, scope: IndexScope): Promise<SimilarPair[]> {
  const yieldIfDue = createYielder();
  const own = await vectorsOf(index, scope);
  const [ours, expandedOurs] = [new DenseVector(index.postings.size), new DenseVector(index.postings.size)];
  const eachWithNearest = async (
    vectors: Map<number, Vector>,
    limit: number,
    work: (slot: number, nearest: number[]) => void,
  ) => {
    const neighbourIndex = new NeighbourIndex(scope.includes);
    for (const [slot, vector] of vectors) await yieldIfDue().then(() => neighbourIndex.add(slot, vector));
    for (const [slot, vector] of vectors)
      await yieldIfDue().then(() => work(slot, neighbourIndex.nearest(slot, vector, limit)));
  };

  const expanded = new Map<number, Vector>();
  await eachWithNearest(own, EXPANSION_NEIGHBOURS, (slot, neighbours) => {
    ours.set(own.get(slot)!);
    expandedOurs.set(own.get(slot)!);
    for (const other of neighbours)
      expandedOurs.add(own.get(other)!, EXPANSION_WEIGHT * ours.dot(own.get(other)!));
    expanded.set(slot, expandedOurs.toVector());
  });

  const pairs = new Map<number, SimilarPair>();
  await eachWithNearest(expanded, REPORTED_NEIGHBOURS, (slot, neighbours) => {
    ours.set(own.get(slot)!);
    expandedOurs.set(expanded.get(slot)!);
    for (const other of neighbours) {
      const pair: [number, number] = [Math.min(slot, other), Math.max(slot, other)];
      const score = (ours.dot(own.get(other)!) + expandedOurs.dot(expanded.get(other)!)) / 2;
      pairs.set(pair[0] * scope.includes.length + pair[1], { pair, score: Math.min(1, score) });
    }
  });
  return [...pairs.values()];
}

async function vectorsOf(index: SkillIndex, { includes, size }: IndexScope): Promise<Map<number, Vector>> {
  const yieldIfDue = createYielder();
  const weights = new Map<number, Weighted[]>();
  /** The weight that a term must exceed to be among a skill's top terms so far. */
  const floors = new Float64Array(includes.length);
  // Terms are numbered in sorted order, so that ties don't depend on the order in which skills were indexed.
  for (const [id, term] of [...index.postings.keys()].toSorted().entries()) {
    const { data, end } = index.postings.get(term)!;
    let skillCount = 0;
    for (let at = 0; at < end; at += 2) skillCount += includes[data[at]!] ?? 0;
    if (skillCount === 0 || isFiller(term) || isGloss(term)) continue;
    const rarity = Math.log((size + SMOOTHING_SKILLS) / skillCount);
    for (let at = 0; at < end; at += 2) {
      const [slot, counts] = [data[at]!, data[at + 1]!];
      if (!includes[slot]) continue;
      const head =
        DAMPED[countIn(counts, 0)]! + DAMPED[countIn(counts, 1)]! + DAMPED[countIn(counts, 2)]! / 2;
      const body =
        0.5 * DAMPED[countIn(counts, 3)]! * Math.min(1, Math.sqrt(BODY_LENGTH / index.lengthOf(slot, 3)));
      const weight = (head + body) * rarity;
      if (weight <= floors[slot]!) continue;
      addToGroup(weights, slot, { id, weight });
      if (weights.get(slot)!.length < 100) continue;
      weights.set(slot, heaviest(weights.get(slot)!));
      floors[slot] = weights.get(slot)!.at(-1)!.weight;
    }
    await yieldIfDue();
  }
  const vectors = new Map<number, Vector>();
  for (const [slot, list] of weights) await yieldIfDue().then(() => vectors.set(slot, toVector(list)));
  return vectors;
}
