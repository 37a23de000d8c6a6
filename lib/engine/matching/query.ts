import { commonnessOf, synonymsOf, translate } from "./lexicon";
import { isChinese, simplify, termsIn, tokenize } from "./tokens";

export interface QueryTerm {
  term: string;
  weight: number;
  origin: "written" | "translated" | "related" | "completed" | "corrected";
  /** The position in the request of the words that the term comes from. */
  start: number;
  end: number;
}

/** Polite and conversational words. They get a low weight rather than none, because a skill may be called "help". */
const FILLER =
  termsIn(`please help provide give tell show find looking know would could should can may might will shall
  me my mine we us our you your hi hello hey thanks thank kindly like get got let make able possible way something anything
  just really also very much many more most best good new specific specifically detailed details information info about
  regarding related which who why how what where there here does did done don doesn t s m re ve ll d currently trying
  assist assistance interested
  我们 你们 他们 什么 怎么 如何 帮我 帮忙 一下 这个 那个 这样 那么 能不 不能 是不 不是 有没 没有 应该 觉得 感觉 现在 最近
  已经 但是 就是 还是 因为 所以 如果 自己 知道 我想 想要 我要 麻烦 一些 一直 非常 真的 到底`);
const FILLER_WEIGHT = 0.2;
/** Common words weigh less. The dictionary decides which they are, because a small catalog has too little text. */
const COMMONNESS_DISCOUNT = 0.3;

export function parseQuery(request: string): QueryTerm[] {
  const terms = new Map<string, QueryTerm>();
  const add = (term: QueryTerm) => {
    const weight =
      term.weight *
      (FILLER.has(term.term) ? FILLER_WEIGHT : 1) *
      (1 - COMMONNESS_DISCOUNT * commonnessOf(term.term));
    if (weight > (terms.get(term.term)?.weight ?? 0)) terms.set(term.term, { ...term, weight });
  };
  const tokens = tokenize(request);
  for (const token of tokens) add({ ...token, weight: 1, origin: "written" });
  for (const { word, start, stems } of translate(simplify(request))) {
    if (FILLER.has(word) || tokenize(word).length === 0) continue;
    // The first sense is the likeliest.
    for (const [rank, term] of stems.entries())
      add({
        term,
        weight: 0.99 / Math.sqrt(1 + rank),
        origin: "translated",
        start,
        end: start + word.length,
      });
  }
  for (const token of tokens) {
    if (FILLER.has(token.term) || isChinese(token.term)) continue;
    for (const [term, closeness] of synonymsOf(token.term))
      if (!FILLER.has(term))
        add({ ...token, term, weight: Math.min(0.7, 1.5 * closeness), origin: "related" });
  }
  return [...terms.values()];
}

export function isFiller(term: string): boolean {
  return FILLER.has(term);
}
