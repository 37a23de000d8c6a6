import { Prisma, type Transaction } from "@/lib/infra/database";
import { isChinese, tokenize } from "@/lib/matching/tokens";

// Postgres's own parser can't split Chinese, so both sides are written as literals from our own tokens.
// A token holds only letters and digits, so it needs no escaping there.

const MAX_TERMS_A_FIELD = 2000;
const MAX_TERM_LENGTH = 100;

interface Wording {
  skillId: string;
  name: string;
  description: string;
  tags: string[];
  triggers: string[];
  instructions: string;
}

/** Stems, and the words as written too, since half a typed word ("analysi") can be longer than its stem. */
function termsOf(text: string): string[] {
  const terms = tokenize(text).flatMap(({ term, start, end }) =>
    // A pair's second character, so that one typed character finds it in either place.
    isChinese(term) ? [term, Array.from(term).at(-1)!] : [term, text.slice(start, end).toLowerCase()],
  );
  return [...new Set(terms)].filter(isStorable).slice(0, MAX_TERMS_A_FIELD);
}

function isStorable(term: string): boolean {
  return term.length <= MAX_TERM_LENGTH && !/['\\]/.test(term);
}

export async function indexForSearch(tx: Transaction, version: Wording): Promise<void> {
  const fields = {
    A: `${version.name} ${version.skillId.split("/")[1]}`,
    B: [version.description, ...version.tags, ...version.triggers].join("\n"),
    D: version.instructions.slice(0, 20_000),
  };
  const vector = Object.entries(fields)
    .flatMap(([weight, text], field) => termsOf(text).map((term) => `'${term}':${field + 1}${weight}`))
    .join(" ");
  await tx.$executeRaw`UPDATE skills SET search_terms = ${vector}::tsvector WHERE id = ${version.skillId}`;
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
