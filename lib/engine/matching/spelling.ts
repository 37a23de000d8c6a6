// Reads a request against a catalog, forgiving typos and other ways to write a name.

import { commonnessOf } from "./lexicon";
import { isFiller, parseQuery, type QueryTerm } from "./query";
import type { IndexScope } from "./scope";
import type { SkillIndex } from "./skill-index";
import { spelledWordsIn, termsIn } from "./tokens";

/** A correction is a guess, so it weighs less than a word as it was written. */
const CORRECTION_WEIGHT = 0.8;
/** The parts of a joined word count too. */
const JOINED_WEIGHT = 0.5;
/** A long request is mostly content to work on, which has many words that no skill knows. */
const MAX_CORRECTED = 8;
/** A word that is more common in the dictionary than this is taken as meant, even if no skill has it. */
const MAX_COMMONNESS = 0.16;
const ACRONYM = /^[A-Z]{2,5}s?$/;

/** The request's terms, and those that its writer may have meant. Skills outside the scope affect neither. */
export function readRequest(
  { index, scope }: { index: SkillIndex; scope: IndexScope },
  request: string,
): QueryTerm[] {
  const query = parseQuery(request);
  const strong = new Set(query.filter(({ origin }) => origin !== "related").map(({ term }) => term));
  const add = (term: QueryTerm) => !strong.has(term.term) && strong.add(term.term) && query.push(term);
  let corrected = 0;
  for (const { word, start, end } of spelledWordsIn(request)) {
    const [term] = termsIn(word);
    if (!term || isFiller(term)) continue;
    // "GitHub" is two terms, and "github" is one.
    if (index.mentions(term, scope)) add({ term, weight: JOINED_WEIGHT, origin: "corrected", start, end });
    else if (commonnessOf(term) <= MAX_COMMONNESS && !ACRONYM.test(request.slice(start, end))) {
      if (++corrected > MAX_CORRECTED) break;
      const asTyped = index.vocabulary.nearest(word, scope.includes);
      const meant =
        asTyped.length > 0 || term.length < 5 ? asTyped : index.vocabulary.nearest(term, scope.includes);
      for (const each of termsIn(meant.join(" ")))
        if (!isFiller(each)) add({ term: each, weight: CORRECTION_WEIGHT, origin: "corrected", start, end });
    }
  }
  return query;
}

/** Whether the dictionary or the catalog knows at least half of a request's words. False for random letters. */
export function isMostlyKnown(
  { index, scope }: { index: SkillIndex; scope: IndexScope },
  query: QueryTerm[],
): boolean {
  const written = query.filter(({ origin }) => origin === "written");
  const understood = query.filter(({ origin }) => origin === "translated" || origin === "corrected");
  const known = written.filter(
    ({ term, start, end }) =>
      commonnessOf(term) > 0 ||
      index.mentions(term, scope) ||
      understood.some((other) => other.start < end && start < other.end),
  );
  return known.length >= Math.max(1, written.length / 2);
}
