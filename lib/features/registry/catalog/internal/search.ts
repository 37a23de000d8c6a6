import { isFiller, type QueryTerm } from "@/lib/engine/matching/query";
import { topSlots } from "@/lib/engine/matching/skill-index";
import { readRequest } from "@/lib/engine/matching/spelling";
import { isChinese, simplify } from "@/lib/engine/matching/tokens";

import type { CatalogEntry, CatalogView } from "../../shared/catalog";
import { directoryOf } from "./directory";

/** The last word may be half typed. Its possible completions get this weight. */
const COMPLETION_WEIGHT = 0.6;
/** Words have many meanings, so a skill that matches only in translation needs this share of the best score. */
const TRANSLATED_SHARE = 0.5;
const NAME_BONUS = 1;
/** More than any words can score. */
const EXACT_NAME_BONUS = 1000;

export interface SearchRequest {
  request?: string;
  /** Whether a skill passes the filters, if there are any. */
  passes?: (entry: CatalogEntry) => boolean;
  count: number;
}

/** The first `count` matches, best first, or by id if there is no request. Adds completion and name matching to routing's ranking. */
export function search(
  view: CatalogView,
  { request, passes, count }: SearchRequest,
): { first: CatalogEntry[]; total: number } {
  const { entries, scope } = view;
  const { slots } = directoryOf(view);
  const among = passes ? slots.filter((slot) => passes(entries.get(slot)!)) : slots;
  const toEntries = (found: number[]) => found.map((slot) => entries.get(slot)!);
  if (!request) return { first: toEntries([...among.subarray(0, count)]), total: among.length };
  const { scores, total } = match(view, request, among);
  return { first: toEntries(topSlots(scores, scope.includes, count, among)), total };
}

/** Scores the slots in `among`. A slot matches if its score is above zero. */
function match(
  view: CatalogView,
  request: string,
  among: Int32Array,
): { scores: Float64Array; total: number } {
  const { index, scope } = view;
  const query = termsToSearch(view, request);
  // A related word affects the order of the results, but is too weak to make a skill match.
  const [written, scores] = zeroedScores(index.size);
  const translated = query.some(({ origin }) => origin === "translated")
    ? new Float64Array(index.size)
    : undefined;
  index.score(query, scope, { written, completed: written, corrected: written, translated }, scores);
  const [best] = translated ? topSlots(scores, scope.includes, 1) : [];
  const enough = TRANSLATED_SHARE * (best === undefined ? 0 : scores[best]!);
  const directory = directoryOf(view);
  for (const slot of directory.containing(request))
    [written[slot], scores[slot]] = [1, scores[slot]! + NAME_BONUS];
  for (const slot of directory.named(request))
    [written[slot], scores[slot]] = [1, scores[slot]! + EXACT_NAME_BONUS];

  let total = 0;
  for (let at = 0; at < among.length; at++) {
    const slot = among[at]!;
    const score = scores[slot]!;
    if (written[slot]! > 0 || (translated !== undefined && translated[slot]! > 0 && score >= enough)) {
      if (score <= 0) scores[slot] = Number.EPSILON;
      total++;
    } else scores[slot] = 0;
  }
  return { scores, total };
}

let scoreBuffer = new Float64Array();

/** Two arrays that are valid until the next search. Allocating new ones would take as long as the scoring does. */
function zeroedScores(size: number): [Float64Array<ArrayBuffer>, Float64Array<ArrayBuffer>] {
  scoreBuffer = scoreBuffer.length === 2 * size ? scoreBuffer.fill(0) : new Float64Array(2 * size);
  return [scoreBuffer.subarray(0, size), scoreBuffer.subarray(size)];
}

function termsToSearch(view: CatalogView, request: string): QueryTerm[] {
  const query = withFillersDemoted(readRequest(view, request));
  const completions = completionsOf(view, request, query);
  // The start of a known word is not a typo for another.
  const isHalfTyped = completions.some(({ term }) => view.index.has(term, view.scope));
  const isKept = ({ origin, end }: QueryTerm) =>
    !(isHalfTyped && origin === "corrected" && end === request.length);
  return [...query.filter(isKept), ...completions];
}

/** A filler word such as "please" or 怎么 doesn't make a skill match, unless the request has no other words. */
function withFillersDemoted(query: QueryTerm[]): QueryTerm[] {
  const hasMore = query.some(({ term, origin }) => origin === "written" && !isFiller(term));
  return query.map((each) => (hasMore && isFiller(each.term) ? { ...each, origin: "related" } : each));
}

function completionsOf({ index, scope }: CatalogView, request: string, query: QueryTerm[]): QueryTerm[] {
  const last = /(?:[a-z\d]{2,}|(?<!\p{Script=Han})\p{Script=Han})$/iu
    .exec(simplify(request))?.[0]
    .toLowerCase();
  const asWritten = query.findLast(({ origin, end }) => origin === "written" && end === request.length);
  // A known word is not completed. A single Chinese character always is, because the index holds pairs of characters.
  if (!last || (!isChinese(last) && index.has(asWritten?.term ?? "", scope))) return [];
  return index
    .completions(last)
    .map((term) => ({ term, weight: COMPLETION_WEIGHT, origin: "completed", start: 0, end: 0 }));
}
