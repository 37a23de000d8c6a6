import { withGlosses } from "@/lib/engine/matching/glosses";
import type { QueryTerm } from "@/lib/engine/matching/query";
import { blendInto, type Similarity } from "@/lib/engine/matching/ranking";
import { topSlots } from "@/lib/engine/matching/skill-index";
import { isMostlyKnown } from "@/lib/engine/matching/spelling";

import type { CatalogEntry, CatalogView } from "../../shared/catalog";
import { directoryOf } from "./directory";
import { isMostlyGuessed, termsToSearch } from "./search-terms";

/** Words have many meanings, so a skill that matches only in translation needs this share of the best score. */
const TRANSLATED_SHARE = 0.5;
/** A skill that shares no word with the request needs this similarity in meaning, and this share of the highest. */
const MIN_SIMILARITY = 0.33;
const SIMILARITY_SHARE = 0.8;
/** Random letters are as close to some skill as most real requests are, so unknown words need more. */
const MIN_SIMILARITY_IF_UNKNOWN = 0.5;
const NAME_BONUS = 1;
/** More than any words can score. */
const EXACT_NAME_BONUS = 1000;

export interface SearchRequest {
  request?: string;
  similarity?: Similarity | null;
  /** Whether a skill passes the filters, if there are any. */
  passes?: (entry: CatalogEntry) => boolean;
  /** All of the view's slots, in the order to list them. */
  order?: Int32Array;
  count: number;
}

/**
 * The first `count` matches. With no `order`, they come best first, or by id if there is no request. Adds completion and
 * name matching to routing's ranking.
 */
export function search(
  view: CatalogView,
  { request, similarity, passes, order, count }: SearchRequest,
): { first: CatalogEntry[]; total: number } {
  const { entries, scope } = view;
  const slots = order ?? directoryOf(view).slots;
  const among = passes ? slots.filter((slot) => passes(entries.get(slot)!)) : slots;
  const toEntries = (found: number[]) => found.map((slot) => entries.get(slot)!);
  if (!request) return { first: toEntries([...among.subarray(0, count)]), total: among.length };
  const { scores, total } = match(view, request, among, similarity);
  const first = order
    ? [...among.filter((slot) => scores[slot]! > 0).subarray(0, count)]
    : topSlots(scores, scope.includes, count, among);
  return { first: toEntries(first), total };
}

/** Scores the slots in `among`. A slot matches if its score is above zero. */
function match(
  view: CatalogView,
  request: string,
  among: Int32Array,
  similarity?: Similarity | null,
): { scores: Float64Array; total: number } {
  const { index, scope } = view;
  const query = termsToSearch(view, request);
  // A skill matches only if it has evidence. A related word is too weak for that, and only affects the order.
  const [evidence, scores] = zeroedScores(index.size);
  const translated = withGlosses(query).some(
    ({ term, origin }) => origin === "translated" && index.postings.has(term),
  )
    ? new Float64Array(index.size)
    : undefined;
  index.score(
    query,
    scope,
    { written: evidence, completed: evidence, corrected: evidence, translated },
    scores,
  );
  if (translated) admitTranslated(view, evidence, translated, scores);
  if (similarity && !isMostlyGuessed(view, query))
    blendInto(scores, view, query, admitSimilar(view, evidence, query, similarity));
  for (const [slot, isExact] of directoryOf(view).find(request)) {
    evidence[slot] = 1;
    scores[slot]! += isExact ? EXACT_NAME_BONUS : NAME_BONUS;
  }

  let total = 0;
  for (let at = 0; at < among.length; at++) {
    const slot = among[at]!;
    if (evidence[slot]! > 0) {
      if (scores[slot]! <= 0) scores[slot] = Number.EPSILON;
      total++;
    } else scores[slot] = 0;
  }
  return { scores, total };
}

function admitTranslated(
  { scope }: CatalogView,
  evidence: Float64Array,
  translated: Float64Array,
  scores: Float64Array,
): void {
  const [best] = topSlots(scores, scope.includes, 1);
  const enough = TRANSLATED_SHARE * (best === undefined ? 0 : scores[best]!);
  for (let slot = 0; slot < scores.length; slot++)
    if (translated[slot]! > 0 && scores[slot]! >= enough) evidence[slot] = 1;
}

/** Returns the similarities that it computed, so that blending needn't compute them again. */
function admitSimilar(
  view: CatalogView,
  evidence: Float64Array,
  query: QueryTerm[],
  similarity: Similarity,
): Similarity {
  const { slots } = directoryOf(view);
  const closeness = new Float64Array(evidence.length).fill(NaN);
  let enough = isMostlyKnown(view, query) ? MIN_SIMILARITY : MIN_SIMILARITY_IF_UNKNOWN;
  for (const slot of slots) {
    const close = (closeness[slot] = similarity(slot) ?? NaN);
    if (SIMILARITY_SHARE * close > enough) enough = SIMILARITY_SHARE * close;
  }
  const excluded = view.index.findExcluded(query, view.scope);
  for (const slot of slots) if (closeness[slot]! * (excluded.get(slot) ?? 1) >= enough) evidence[slot] = 1;
  return (slot) => (Number.isNaN(closeness[slot]) ? undefined : closeness[slot]);
}

let scoreBuffer = new Float64Array();

/** Two arrays that are valid until the next search. Allocating new ones would take as long as the scoring does. */
function zeroedScores(size: number): [Float64Array<ArrayBuffer>, Float64Array<ArrayBuffer>] {
  scoreBuffer = scoreBuffer.length === 2 * size ? scoreBuffer.fill(0) : new Float64Array(2 * size);
  return [scoreBuffer.subarray(0, size), scoreBuffer.subarray(size)];
}
