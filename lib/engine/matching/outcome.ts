// Turns a skill's evidence into a strength, and strengths into probabilities and an outcome. The weights were fitted
// by logistic regression: see "Routing" in docs/figures.md.

export const MATCH_OUTCOMES = ["match", "ambiguous", "none"] as const;
export type MatchOutcome = (typeof MATCH_OUTCOMES)[number];

/** A skill below this strength is not a match. By words alone, a skill's strength is its word score. */
export const MIN_STRENGTH = 0.25;
/** A match needs this probability. */
export const MATCH_SCORE = 0.78;

/** Probabilities are shared among this many of the strongest skills. */
export const COMPARED_SKILLS = 20;

/** One unit of strength multiplies a skill's odds by e to this power. */
const LOG_ODDS = 15;
/** A skill of this strength is as likely as no skill. */
const EVEN_STRENGTH = 0.32;

/**
 * A skill's strength, given its word score and its similarity in meaning. `depth`, from 0 to 1, is how much text the
 * catalog's skills have for words to match: where there is little, meaning is the better guide.
 */
export function blend(words: number, similarity: number, depth: number): number {
  const blended = (0.31 + 0.49 * depth) * words + 0.94 * similarity - 0.14 - 0.13 * depth;
  // A model that doesn't know a team's jargon must not hide a clear match of words.
  const strength = Math.max(blended, 0.5 * words);
  // Weak skills keep their order, and stay above zero, so that the closest are still listed.
  return strength > 0.01 ? strength : 0.01 * Math.exp(blended - 0.01);
}

/** Given the strengths of the strongest skills, returns a function that gives the probability that one is right. */
export function scorerFor(strengths: number[]): (strength: number) => number {
  const highest = Math.max(EVEN_STRENGTH, ...strengths);
  const odds = (strength: number) => Math.exp(LOG_ODDS * (strength - highest));
  const total = strengths
    .slice(0, COMPARED_SKILLS)
    .reduce((sum, each) => sum + odds(each), odds(EVEN_STRENGTH));
  return (strength) => Number((odds(strength) / total).toFixed(4));
}

/** Takes the strengths, highest first. */
export function matchOutcomeOf(strengths: number[]): MatchOutcome {
  const [first = 0] = strengths;
  if (first < MIN_STRENGTH) return "none";
  return scorerFor(strengths)(first) >= MATCH_SCORE ? "match" : "ambiguous";
}

/** Whether a skill is close enough to the leader that, between the two, the leader is not a match. */
export function isRival(strength: number, leader: number): boolean {
  return 1 / (1 + Math.exp(LOG_ODDS * (strength - leader))) < MATCH_SCORE;
}
