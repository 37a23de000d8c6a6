// Splits a request that asks for several things, such as "summarize this, then email it".

import { isRival, MIN_STRENGTH } from "./outcome";
import { isFiller } from "./query";
import { tokenize } from "./tokens";

const MAX_PARTS = 8;
const STEP_SEPARATOR =
  /[,，;；.。]?\s*(?:\b(?:and )?(?:then|after that|afterwards|finally)\b,?|然[后後]|接[着著]|之[后後]再?|最[后後]|(?<=[,，;；])再)|(?:^|\s)(?:\d[.)、]|[-*])\s/i;
const AND_SEPARATOR = /[,，;；]?\s*(?:\band(?: also)?\b|并且?|並且?)|[,，;；]/i;
/** "And" can also appear inside a single request, so a part split at "and" must be a strong match by itself. */
const STRONG_MATCH = 2 * MIN_STRENGTH;
/** One skill can handle the whole request if, for every part, it has this fraction of the best skill's strength. */
const COVERAGE_RATIO = 0.6;

type Rank<Skill> = (request: string) => { skill: Skill; strength: number }[];

const split = (text: string, at: RegExp) =>
  text
    .split(at)
    .map((part) => part.trim())
    .filter(Boolean);

/** A request's explicit steps. Empty if it has only one, or too many to be steps. */
export function stepsOf(request: string): string[] {
  const steps = split(request, STEP_SEPARATOR);
  return steps.length < 2 || steps.length > MAX_PARTS ? [] : steps;
}

/** For a request with several explicit steps, the steps that match no skill. */
export function findUnmatchedSteps<Skill>(request: string, rank: Rank<Skill>): string[] {
  return stepsOf(request).filter(
    (step) =>
      tokenize(step).filter(({ term }) => !isFiller(term)).length > 1 &&
      (rank(step)[0]?.strength ?? 0) < MIN_STRENGTH,
  );
}

/** A skill for each part, in order, or an empty list for a single request. `rivals` match nearly as well. */
export function splitRequest<Skill>(
  request: string,
  rank: Rank<Skill>,
): { request: string; skill: Skill; rivals: Skill[] }[] {
  const tryParts = (texts: string[], least: number) => {
    if (texts.length < 2 || texts.length > MAX_PARTS) return [];
    const ranked = texts
      .map((text) => ({ text, ranking: rank(text) }))
      .filter(({ ranking }) => (ranking[0]?.strength ?? 0) >= least);
    const coversAll = (skill: Skill) =>
      ranked.every(({ ranking }) =>
        ranking.some(
          (each) => each.skill === skill && each.strength >= COVERAGE_RATIO * ranking[0]!.strength,
        ),
      );
    if (ranked.length < texts.length || ranked[0]!.ranking.some(({ skill }) => coversAll(skill))) return [];
    return ranked.map(({ text, ranking: [first, ...others] }) => ({
      request: text,
      skill: first!.skill,
      rivals: others.filter(({ strength }) => isRival(strength, first!.strength)).map(({ skill }) => skill),
    }));
  };
  const steps = split(request, STEP_SEPARATOR);
  const finer = tryParts(
    steps.flatMap((step) => split(step, AND_SEPARATOR)),
    STRONG_MATCH,
  );
  const parts = finer.length > 0 ? finer : tryParts(steps, MIN_STRENGTH);
  // Adjacent parts that need the same skill are merged.
  return parts.reduce<typeof parts>((joined, part) => {
    const last = joined.at(-1);
    return last?.skill === part.skill
      ? joined.with(-1, { ...part, request: `${last.request}, ${part.request}` })
      : [...joined, part];
  }, []);
}
