// Ranks skills for a request, by words and, where there are vectors, by meaning.

import { blend } from "./outcome";
import type { QueryTerm } from "./query";
import type { IndexScope } from "./scope";
import type { SkillIndex } from "./skill-index";
import { readRequest } from "./spelling";

/** A slot's similarity in meaning to the request. Undefined for a skill that has no vector yet. */
export type Similarity = (slot: number) => number | undefined;

/** Each slot's strength. Slots outside the scope, such as drafts, get one too. */
export function scoreRequest(
  { index, scope }: { index: SkillIndex; scope: IndexScope },
  request: string,
  similarity?: Similarity | null,
): Float64Array {
  const query = readRequest({ index, scope }, request);
  const strengths = index.score(query, scope);
  if (similarity) blendInto(strengths, { index, scope }, query, similarity);
  return strengths;
}

/** Turns word scores into strengths. */
export function blendInto(
  strengths: Float64Array,
  { index, scope }: { index: SkillIndex; scope: IndexScope },
  query: QueryTerm[],
  similarity: Similarity,
): void {
  const excluded = index.findExcluded(query, scope);
  for (let slot = 0; slot < strengths.length; slot++) {
    const close = similarity(slot);
    if (close !== undefined)
      strengths[slot] = blend(strengths[slot]!, close * (excluded.get(slot) ?? 1), scope.depth);
  }
}
