// Lets English words find Chinese text. The index holds each Chinese word's English stems too, under terms of their
// own, so that they don't change how rare an English word is.

import { translate } from "./lexicon";
import type { QueryTerm } from "./query";
import { isChinese, simplify } from "./tokens";

const PREFIX = "~";
const SENSES = 4;

export const toGloss = (term: string) => PREFIX + term;
export const fromGloss = (gloss: string) => gloss.slice(PREFIX.length);
export const isGloss = (term: string) => term.startsWith(PREFIX);

export function glossesOf(text: string): string[] {
  if (!/\p{Script=Han}/u.test(text)) return [];
  return translate(simplify(text)).flatMap(({ stems }) => stems.slice(0, SENSES).map(toGloss));
}

/** Adds the term that each English word of a request has as a gloss. */
export function withGlosses(query: QueryTerm[]): QueryTerm[] {
  const english = query.filter(({ term, origin }) => origin === "written" && !isChinese(term));
  return [
    ...query,
    ...english.map((each): QueryTerm => ({ ...each, term: toGloss(each.term), origin: "translated" })),
  ];
}
