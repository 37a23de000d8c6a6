import { FLOOR } from "./outcome";
import { bestOf } from "./skill-index";

/** The slot that a request reaches; null if none fits. */
export function leaderOf(scores: Float64Array, includes: Uint8Array): number | null {
  const [slot] = bestOf(scores, includes, 1);
  return slot !== undefined && scores[slot]! >= FLOOR ? slot : null;
}

export function passes(
  { skill, shouldTrigger }: { skill: string; shouldTrigger: boolean },
  leader: string | null,
): boolean {
  return (leader === skill) === shouldTrigger;
}
