// Scores how easily two skills are mistaken for each other. See "Conflict scores" in docs/conflicts.md.

import { groupBy } from "@/lib/platform/group-by";
import { createYielder } from "@/lib/platform/yielder";

import type { ComparedSkill, Comparison, Likeness } from "./likeness";
import { createExclusionCheck } from "./told-apart";

/** A skill is paired with this many of its nearest in each namespace. */
const MAX_PAIRS = 30;
/** Crowding is a skill's mean likeness to this many of its nearest, plus a floor. */
const CROWD = { size: 5, floor: 0.1 };
/** A pair scores 0.5 if the odds of its likeness are this many times its skills' crowding. */
const EVEN_ODDS = 2;
/** Short skills seldom share a term, so it counts that they are near the same other skills. */
const SHORT = { neighbours: 20, shareOfNamespace: 0.1, damping: 0.8 };
/** The factor for a score, by how many of the two skills exclude the other's job. One line guards only one way. */
const EXCLUSION_FACTORS = [1, 0.85, 0.5];
/** Each of these signs closes this fraction of the gap between a score and 1. */
const [SAME_NAME, SAME_EXAMPLE, HIGH_RISK] = [0.5, 0.5, 0.15];

/** Where a skill lies among the others in its namespace. */
export interface Surroundings {
  /** High in a family of skills that were written from one template, where a likeness says less. */
  crowding: number;
  /** The ids of its nearest skills, each with a weight. A long skill has none. */
  near: Record<string, number>;
}

export interface Overlap<Skill> {
  /** In the order of their ids. */
  pair: [Skill, Skill];
  score: number;
  isByMeaning: boolean;
  /** The skills in the pair whose description excludes the other's purpose. */
  toldApartBy: string[];
}

interface Compared<Skill> {
  skill: Skill;
  surroundings: Surroundings;
  likenesses: Likeness<Skill>[];
}

function surroundingsOf<Skill extends ComparedSkill>(
  comparison: Comparison<Skill>,
  skill: Skill,
  likenesses: Likeness<Skill>[],
): Surroundings {
  const nearest = likenesses
    .filter(({ other, likeness }) => other.namespace === skill.namespace && likeness > 0)
    .toSorted((a, b) => b.likeness - a.likeness || (a.other.id < b.other.id ? -1 : 1));
  const crowd = nearest.slice(0, CROWD.size).reduce((sum, { likeness }) => sum + likeness, 0);
  // In a small namespace, the twenty nearest would be the same skills for everyone.
  const count = Math.min(SHORT.neighbours, SHORT.shareOfNamespace * comparison.sizeOf(skill.namespace));
  const neighbours = nearest.slice(0, Math.floor(count));
  // The damping keeps faint neighbours from getting as much weight as close ones.
  const norm = Math.hypot(SHORT.damping, ...neighbours.map(({ likeness }) => likeness));
  const shortness = comparison.shortnessOf(skill);
  const near = (shortness > 0 ? neighbours : []).map(
    ({ other, likeness }) => [other.id, round((shortness * likeness) / norm)] as const,
  );
  return { crowding: round(CROWD.floor + crowd / CROWD.size), near: Object.fromEntries(near) };
}

const round = (value: number) => Number(value.toFixed(4));
const raise = (score: number, share: number) => score + share * (1 - score);

/** Returns a function that scores a skill against each that it was compared with, highest first. */
function createScorer<Skill extends ComparedSkill>(
  around: (skill: Skill) => Surroundings | undefined,
): (compared: Compared<Skill>) => Overlap<Skill>[] {
  const rulesOut = createExclusionCheck();
  return ({ skill, surroundings: ours, likenesses }) => {
    const near = Object.entries(ours.near);
    const overlaps = likenesses.map(({ other, likeness, isByMeaning, sharesExample }): Overlap<Skill> => {
      const theirs = around(other) ?? { crowding: ours.crowding, near: {} };
      let inCommon = 0;
      for (const [id, weight] of near) inCommon += weight * (theirs.near[id] ?? 0);
      const alike = raise(likeness, inCommon);
      let score = alike / (alike + (1 - alike) * EVEN_ODDS * Math.sqrt(ours.crowding * theirs.crowding));
      if (skill.slug === other.slug) score = raise(score, SAME_NAME);
      if (sharesExample) score = raise(score, SAME_EXAMPLE);
      if (skill.risk === "high" || other.risk === "high") score = raise(score, HIGH_RISK * score);
      const [a, b] = skill.id < other.id ? [skill, other] : [other, skill];
      const toldApartBy = [rulesOut(a, b) && a.id, rulesOut(b, a) && b.id].filter((id) => id !== false);
      return {
        pair: [a, b],
        score: round(score * EXCLUSION_FACTORS[toldApartBy.length]!),
        isByMeaning,
        toldApartBy,
      };
    });
    return overlaps.toSorted((x, y) => y.score - x.score || (keyOf(x) < keyOf(y) ? -1 : 1));
  };
}

export const keyOf = ({ pair: [a, b] }: Overlap<ComparedSkill>) => `${a.id} ${b.id}`;

export const otherIn = <Skill extends ComparedSkill>({ pair }: Overlap<Skill>, { id }: Skill) =>
  pair[0].id === id ? pair[1] : pair[0];

/** Each namespace has its own share of a skill's pairs, so that none crowds out another. */
function nearestInEachNamespace<Skill extends ComparedSkill>(skill: Skill, overlaps: Overlap<Skill>[]) {
  const found = overlaps.filter(({ score }) => score > 0);
  const byNamespace = groupBy(found, (overlap) => otherIn(overlap, skill).namespace);
  return new Set([...byNamespace.values()].flatMap((group) => group.slice(0, MAX_PAIRS)));
}

export interface OverlapOptions<Skill> {
  /** Gives the known surroundings of skills that are not being compared. */
  readSurroundings?: (ids: string[]) => Promise<Map<string, Surroundings>>;
  /** A skill to score against, however far away it is. */
  also?: Skill;
  signal?: AbortSignal;
}

/** Each of these skills' surroundings, and its pairs with its nearest skills, highest first. */
export async function findOverlaps<Skill extends ComparedSkill>(
  comparison: Comparison<Skill>,
  skills: Skill[],
  { readSurroundings, also, signal }: OverlapOptions<Skill> = {},
): Promise<{ skill: Skill; surroundings: Surroundings; overlaps: Overlap<Skill>[] }[]> {
  await comparison.read(skills, signal);
  const [compared, others] = [new Map<string, Compared<Skill>>(), new Set<string>()];
  for (const skill of skills) {
    signal?.throwIfAborted();
    const likenesses = await comparison.compare(skill, also);
    compared.set(skill.id, {
      skill,
      likenesses,
      surroundings: surroundingsOf(comparison, skill, likenesses),
    });
    for (const { other } of likenesses) others.add(other.id);
  }
  const known = await readSurroundings?.([...others].filter((id) => !compared.has(id)));
  const score = createScorer<Skill>(({ id }) => compared.get(id)?.surroundings ?? known?.get(id));
  const results = [];
  const yieldIfDue = createYielder();
  for (const each of compared.values()) {
    const { skill, surroundings } = each;
    const all = score(each);
    const nearest = nearestInEachNamespace(skill, all);
    const overlaps = all.filter((overlap) => nearest.has(overlap) || otherIn(overlap, skill) === also);
    results.push({ skill, surroundings, overlaps });
    await yieldIfDue();
  }
  return results;
}
