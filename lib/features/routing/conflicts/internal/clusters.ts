import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";

import { type ConflictFilter, DEFAULT_MIN_SCORE, findPairs, findScores } from "../../shared/conflict-report";

export const MAX_CLUSTERS = 20;
/** As many as a heat map can show, and a person can review at once. */
const MAX_MEMBERS = 12;
/** Clusters grow from the worst pairs, so the rest would add little. */
const MAX_PAIRS = 3000;

/** `scores[i][j]` is the score of the pair `skills[i]` and `skills[j]`. */
export const clusterView = z.object({ skills: z.array(z.string()), scores: z.array(z.array(z.number())) });

/** Groups of three or more skills, built from the worst pairs first. Their heat maps have the weak pairs too. */
export async function findClusters(
  db: Db,
  filter: ConflictFilter,
  limit: number,
): Promise<{ clusters: z.output<typeof clusterView>[]; clusterTotal: number }> {
  const minScore = Math.max(filter.minScore ?? 0, DEFAULT_MIN_SCORE);
  const groupOf = new Map<string, string[]>();
  for (const [first, second] of await findPairs(db, { ...filter, minScore }, MAX_PAIRS)) {
    const [ours, theirs] = [groupOf.get(first) ?? [first], groupOf.get(second) ?? [second]];
    if (ours === theirs || ours.length + theirs.length > MAX_MEMBERS) continue;
    ours.push(...theirs);
    for (const id of ours) groupOf.set(id, ours);
  }
  const found = [...new Set(groupOf.values())].filter((group) => group.length > 2).slice(0, MAX_CLUSTERS);
  const groups = found.slice(0, limit);
  const among = groups.flat();
  const all = among.length > 0 ? await findScores(db, { namespaces: filter.namespaces, among }) : [];
  const scores = new Map(all.map(([first, second, score]) => [`${first} ${second}`, score]));
  const scoreOf = (a: string, b: string) =>
    a === b ? 1 : (scores.get(a < b ? `${a} ${b}` : `${b} ${a}`) ?? 0);
  return {
    clusters: groups.map((skills) => ({
      skills,
      scores: skills.map((a) => skills.map((b) => scoreOf(a, b))),
    })),
    clusterTotal: found.length,
  };
}
