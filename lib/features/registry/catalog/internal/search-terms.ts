import { isFiller, type QueryTerm } from "@/lib/engine/matching/query";
import { readRequest } from "@/lib/engine/matching/spelling";
import { isChinese, simplify } from "@/lib/engine/matching/tokens";

import type { CatalogView } from "../../shared/catalog";

/** The last word may be half typed. Its possible completions get this weight. */
const COMPLETION_WEIGHT = 0.6;

export function termsToSearch(view: CatalogView, request: string): QueryTerm[] {
  const query = withFillersDemoted(readRequest(view, request));
  const completions = completionsOf(view, request, query);
  // The start of a known word is not a typo for another.
  const isHalfTyped = completions.some(({ term, start, end }) => term.length >= end - start);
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
    .filter((term) => index.has(term, scope))
    .map((term) => ({
      term,
      weight: COMPLETION_WEIGHT,
      origin: "completed",
      start: request.length - last.length,
      end: request.length,
    }));
}

/** The model reads a request as it was typed, so it is misled by typos and half-typed words: "postgers" is about post. */
export function isMostlyGuessed({ index, scope }: CatalogView, query: QueryTerm[]): boolean {
  const written = query.filter(({ origin }) => origin === "written");
  const guesses = query.filter(({ origin }) => origin === "corrected" || origin === "completed");
  const guessed = written.filter(
    ({ term, end }) => !index.mentions(term, scope) && guesses.some((guess) => guess.end === end),
  );
  return guessed.length > written.length / 2;
}
