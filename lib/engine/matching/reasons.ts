import { listOf, type Message, msg, type Param } from "@/lib/platform/messages/message";

import type { IndexField, TermHit } from "./skill-index";
import { isChinese } from "./tokens";

const FIELD_REASONS: Record<IndexField, (terms: Param) => Message> = {
  name: (terms) => msg("matched_name", "The name matches {terms}.", { terms }),
  description: (terms) => msg("matched_description", "The description matches {terms}.", { terms }),
  examples: (terms) => msg("matched_examples", "The example requests match {terms}.", { terms }),
  instructions: (terms) => msg("matched_instructions", "The instructions match {terms}.", { terms }),
  ruledOut: (terms) => msg("matched_exclusion", "The skill says it is not for {terms}.", { terms }),
};
const MAX_HITS = 12;

/** Explains why a skill matched, quoting the request: one sentence for each field. */
export function toReasons(request: string, hits: TermHit[]): Message[] {
  const significant = hits
    .slice(0, MAX_HITS)
    .filter(({ share }) => Math.abs(share) >= 0.15 * Math.abs(hits[0]!.share) && share !== 0);
  return Object.entries(FIELD_REASONS).flatMap(([field, reason]) => {
    const here = significant.filter((hit) => hit.field === field).toSorted((a, b) => a.start - b.start);
    // Overlapping Chinese pairs are one phrase.
    const spans: TermHit[] = [];
    for (const hit of here) {
      const last = spans.at(-1);
      if (!last || hit.start >= last.end) spans.push({ ...hit });
      else
        Object.assign(last, {
          end: Math.max(last.end, hit.end),
          origin: hit.origin === "written" ? hit.origin : last.origin,
        });
    }
    const terms = spans.map(({ start, end, origin }) => quoteTerm(request.slice(start, end), origin));
    return terms.length > 0 ? reason(listOf(terms)) : [];
  });
}

function quoteTerm(term: string, origin: TermHit["origin"]): Param {
  if (origin === "translated")
    return isChinese(term)
      ? msg("term_translated", "“{term}” (in English)", { term })
      : msg("term_in_chinese", "“{term}” (in Chinese)", { term });
  if (origin === "corrected") return msg("term_corrected", "“{term}” (spelled differently)", { term });
  return origin === "related" ? msg("term_related", "“{term}” (as a related word)", { term }) : `“${term}”`;
}
