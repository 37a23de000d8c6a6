import { type QueryTerm, readQuery } from "@/lib/matching/query";
import { isChinese, simplify } from "@/lib/matching/tokens";

import type { View } from "./catalog";

/** The last word may be half typed, and what it could become counts for this much. */
const COMPLETION_WEIGHT = 0.6;
/** A word has many senses, so a skill that only a translation finds needs this share of the best score. */
const TRANSLATED_SHARE = 0.5;

/** The ids of the skills that match, best first: routing's own ranking, with what typing into a box needs. */
export function search({ index, scope, entries }: View, request: string): string[] {
  const query = readQuery(request);
  const last = /(?:[a-z\d]{2,}|(?<!\p{Script=Han})\p{Script=Han})$/iu
    .exec(simplify(request))?.[0]
    .toLowerCase();
  // A whole word needs no completing, and a single character is never a whole pair.
  const isUnfinished =
    last &&
    (isChinese(last) ||
      !index.has(
        query.findLast(({ origin, end }) => origin === "written" && end === request.length)?.term ?? "",
        scope,
      ));
  const completions = (isUnfinished ? index.completions(last) : []).map((term) => ({
    term,
    weight: COMPLETION_WEIGHT,
    origin: "completed" as const,
    start: 0,
    end: 0,
  }));
  const scores = index.score([...query, ...completions], scope);
  // A word that is merely like one of the request's can order the results, and is too little to be one.
  const termsFrom = (wanted: QueryTerm["origin"]) => query.filter(({ origin }) => origin === wanted);
  const written = index.score([...termsFrom("written"), ...completions], scope);
  const translated = index.score(termsFrom("translated"), scope);
  const best = [...entries.values()].reduce((most, { slot }) => Math.max(most, scores[slot]!), 0);
  const matches = (slot: number) =>
    written[slot]! > 0 || (translated[slot]! > 0 && scores[slot]! >= TRANSLATED_SHARE * best);

  const typed = request.toLowerCase();
  const found = [...entries.values()].flatMap(({ id, name, slot }) => {
    const isNamed = id.includes(typed) || name.toLowerCase().includes(typed);
    return isNamed || matches(slot) ? { id, score: scores[slot]! + Number(isNamed) } : [];
  });
  return found.toSorted((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1)).map(({ id }) => id);
}
