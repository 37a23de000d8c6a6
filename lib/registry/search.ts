import { LRUCache } from "lru-cache";

import { Prisma } from "@/lib/infra/database";
import { isChinese, tokenize } from "@/lib/matching/tokens";

// Postgres's own parser can't split Chinese, so both sides are written as literals from our own tokens.
// A token holds only letters and digits, so it needs no escaping there.

/** The opening and the headings say what a skill is for. Indexing all its instructions doubles the cost of publishing. */
const OPENING_LENGTH = 2000;
const MAX_TERMS_A_FIELD = 2000;
const MAX_TERM_LENGTH = 100;
const MAX_CACHED_LENGTH = 12;

export interface Wording {
  name: string;
  description: string;
  tags: string[];
  triggers: string[];
  instructions: string;
}

// Skills share most of their words, and splitting and stemming them would be most of the cost of publishing.
const termsByWord = new LRUCache<string, string[]>({ max: 50_000 });

/** Stems, and the words as written too, since half a typed word ("analysi") can be longer than its stem. */
function termsOfWord(word: string): string[] {
  const terms = new Set<string>();
  for (const { term, start, end } of tokenize(word)) {
    // A pair's second character, so that one typed character finds it in either place.
    terms.add(term).add(isChinese(term) ? Array.from(term).at(-1)! : word.slice(start, end).toLowerCase());
  }
  return [...terms].filter(isStorable);
}

function termsOf(text: string): string[] {
  const terms = new Set<string>();
  for (const word of new Set(text.match(/[\p{L}\p{M}\p{N}]+/gu))) {
    let known = termsByWord.get(word);
    if (!known) {
      known = termsOfWord(word);
      // A longer one is rare, and as a slice of its text would keep all of that in memory.
      if (word.length <= MAX_CACHED_LENGTH) termsByWord.set(word, known);
    }
    for (const term of known) terms.add(term);
    if (terms.size >= MAX_TERMS_A_FIELD) break;
  }
  return [...terms].slice(0, MAX_TERMS_A_FIELD);
}

function isStorable(term: string): boolean {
  return term.length <= MAX_TERM_LENGTH && !/['\\]/.test(term);
}

/** A version's wording as a tsvector. */
export function searchVector(skillId: string, version: Wording): string {
  const { instructions } = version;
  const fields = {
    A: `${version.name} ${skillId.split("/")[1]}`,
    B: [version.description, ...version.tags, ...version.triggers].join("\n"),
    D: [instructions.slice(0, OPENING_LENGTH), ...(instructions.match(/^#{1,3} .*/gm) ?? [])].join("\n"),
  };
  return Object.entries(fields)
    .map(([weight, text], field) =>
      termsOf(text)
        .map((term) => `'${term}':${field + 1}${weight}`)
        .join(" "),
    )
    .join(" ");
}

/** SQL over `skills s` and its current version `v`. Any word of the request matches, and the last may be unfinished. */
export function searchFor(request: string): { matches: Prisma.Sql; rank: Prisma.Sql } {
  const tokens = tokenize(request);
  const terms = new Set(
    tokens
      .map(({ term }) => term)
      .filter(isStorable)
      .map((term) => `'${term}'`),
  );
  const last = tokens.at(-1);
  const unfinished =
    last?.end === request.length && !isChinese(last.term) && request.slice(last.start).toLowerCase();
  if (unfinished && isStorable(unfinished)) terms.add(`'${unfinished}':*AB`);

  const query = Prisma.sql`${[...terms].join(" | ")}::tsquery`;
  const typed = request.toLowerCase();
  const inName = Prisma.sql`(strpos(s.id, ${typed}) > 0 OR strpos(lower(v.name), ${typed}) > 0)`;
  if (terms.size === 0) return { matches: inName, rank: Prisma.sql`${inName}::int` };
  return {
    matches: Prisma.sql`(s.search_terms @@ ${query} OR ${inName})`,
    rank: Prisma.sql`(ts_rank('{0.05, 0.1, 0.5, 1}', s.search_terms, ${query}) + ${inName}::int)`,
  };
}
