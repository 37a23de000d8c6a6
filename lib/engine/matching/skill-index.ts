// An inverted index of skills' text, ranked by BM25F. Entries are never removed: a scope selects those that count.

import { withWhenToUse } from "@/lib/engine/bundle/manifest/invocation";
import { addToGroup } from "@/lib/platform/group-by";

import { excludedItemsOf, splitDescription, withoutExclusions } from "./exclusions";
import { fromGloss, glossesOf, isGloss, toGloss, withGlosses } from "./glosses";
import { countIn, termScore, HEAD_MASK, Postings, type TermWeighting } from "./postings";
import type { QueryTerm } from "./query";
import { packPostings, type Renumbering, type SavedIndex, unpackPostings } from "./saved-index";
import { type IndexScope, rarityOf, SMOOTHING_SKILLS } from "./scope";
import { isChinese, spelledWordsIn, termsIn, tokenize, wordsIn } from "./tokens";
import { Vocabulary } from "./vocabulary";

export interface SkillText {
  name: string;
  /** Indexed only if the name is not ASCII, so that a Chinese name can also be found by its pinyin. */
  slug: string;
  description: string;
  /** Indexed as part of the description. */
  whenToUse?: string | null;
  tags: string[];
  examples: string[];
  instructions: string;
  /** Real requests that the skill served. They are private, so they are embedded and never indexed. */
  confirmed?: string[];
}

const FIELDS = ["name", "description", "examples", "instructions", "ruledOut"] as const;
export type IndexField = (typeof FIELDS)[number];
export type TermHit = QueryTerm & { field: IndexField; share: number };

/** Beyond this length, instructions are mostly reference material, which says little about a skill's purpose. */
export const INDEXED_LENGTH = 16_000;
const FIELD_WEIGHTS = [2, 1, 0.8, 0.2];
const HEAD_FIELDS = 3;
const LENGTH_NORMALIZATION = 0.75;
/** The penalty for a term that is in a "not for" clause, and not in the skill's head. */
const RULED_OUT_SCORE = -0.1;
const MIN_RULED_OUT_FACTOR = 0.1;
/** Instructions with this many terms are substantial. */
const SUBSTANTIAL_LENGTH = 60;

const MAX_CACHED_WORDS = 200_000;
const NO_POSTINGS = new Postings();

interface IndexedWord {
  terms: Postings[];
  /** Glosses don't make a text longer. */
  length: number;
  /** Worked out when the word is first in a head. */
  spelled?: Spellings;
}

interface Spellings {
  words: string[];
  /** "github" for "GitHub", whose own terms are its parts. */
  joined: Postings[];
}

export class SkillIndex {
  readonly postings = new Map<string, Postings>();
  readonly vocabulary = new Vocabulary();
  /** A cache: skills share most words, and tokenizing and stemming them again would dominate indexing time. */
  readonly #postingsByWord = new Map<string, IndexedWord>();
  /** The number of terms in each weighted field of each entry. */
  #lengths: number[] = [];
  /** The items in entries' "not for" clauses, keyed by each item's first term. */
  readonly #exclusions = new Map<string, { slot: number; terms: string[] }[]>();
  #isInChinese: boolean[] = [];
  /** Terms for autocompletion, keyed by first letter or by either Chinese character. Rebuilt when `size` changes. */
  #headTerms = { size: 0, byCharacter: new Map<string, string[]>() };

  get size(): number {
    return this.#isInChinese.length;
  }

  static restore({ postings, words, lengths, exclusions, isInChinese }: SavedIndex): SkillIndex {
    const index = new SkillIndex();
    for (const [term, each] of unpackPostings(postings)) index.postings.set(term, each);
    for (const [word, slots] of words) for (const slot of slots) index.vocabulary.add(word, slot);
    for (const item of exclusions) addToGroup(index.#exclusions, item.terms[0]!, item);
    index.#lengths = lengths;
    index.#isInChinese = isInChinese;
    return index;
  }

  /** Keeps only these slots, which are in ascending order, and numbers them from 0. */
  async save(slots: number[]): Promise<SavedIndex> {
    // An index is saved once many entries have been added, and later ones come too seldom for this to pay.
    this.#postingsByWord.clear();
    const newSlots: Renumbering = Array.from({ length: this.size });
    for (const [at, slot] of slots.entries()) newSlots[slot] = at;
    return {
      postings: await packPostings(this.postings, newSlots),
      words: Array.from(
        this.vocabulary.list(),
        (each) =>
          [each.word, each.slots.flatMap((slot) => newSlots[slot] ?? [])] as SavedIndex["words"][number],
      ).filter(([, kept]) => kept.length > 0),
      lengths: slots.flatMap((slot) => FIELD_WEIGHTS.map((_, field) => this.lengthOf(slot, field))),
      exclusions: [...this.#exclusions.values()]
        .flat()
        .flatMap(({ slot, terms }) => (newSlots[slot] === undefined ? [] : { slot: newSlots[slot], terms })),
      isInChinese: slots.map((slot) => this.#isInChinese[slot]!),
    };
  }

  /** Returns the entry's slot. */
  add({ name, slug, tags, examples, instructions, ...described }: SkillText): number {
    const { wanted, ruledOut } = splitDescription(withWhenToUse(described));
    const body = withoutExclusions(instructions.slice(0, INDEXED_LENGTH));
    const slot = this.size;
    if (this.#postingsByWord.size > MAX_CACHED_WORDS) this.#postingsByWord.clear();
    for (const [field, text] of [
      /^[ -~]+$/.test(name) ? name : `${name} ${slug}`,
      [wanted, ...tags].join("\n"),
      examples.join("\n"),
      body,
      ruledOut,
    ].entries()) {
      let length = 0;
      for (const word of wordsIn(text)) {
        const indexed = this.#postingsByWord.get(word) ?? this.#indexWord(word);
        for (const postings of indexed.terms) postings.count(slot, field);
        if (field < HEAD_FIELDS) {
          indexed.spelled ??= this.#spell(word, indexed);
          for (const each of indexed.spelled.words) this.vocabulary.add(each, slot);
          for (const postings of indexed.spelled.joined) postings.count(slot, field);
        }
        length += indexed.length;
      }
      if (field < FIELD_WEIGHTS.length) this.#lengths.push(length);
    }
    for (const terms of excludedItemsOf(ruledOut)) {
      // Ignore a one-word item that is also in the skill's head, such as "PDF" in "Not for PDF or Word forms".
      const isOwnWord = terms.length === 1 && this.postings.get(terms[0]!)?.isLastInHead(slot);
      if (!isOwnWord) addToGroup(this.#exclusions, terms[0]!, { slot, terms });
    }
    this.#isInChinese.push(4 * (wanted.match(/\p{Script=Han}/gu)?.length ?? 0) > wanted.length);
    return slot;
  }

  #indexWord(slice: string): IndexedWord {
    // A copy, since a slice of a text would keep all of that text in memory.
    const word = Buffer.from(slice).toString();
    const written = tokenize(word).map(({ term }) => term);
    const terms = [...written, ...glossesOf(word)].map((term) => this.#postingsOf(term));
    const indexed = { terms, length: written.length };
    this.#postingsByWord.set(word, indexed);
    return indexed;
  }

  #spell(slice: string, { terms }: IndexedWord): Spellings {
    const words = spelledWordsIn(Buffer.from(slice).toString()).map(({ word }) => word);
    const all = Array.from(termsIn(words.join(" ")), (term) => this.#postingsOf(term));
    return { words, joined: all.filter((postings) => !terms.includes(postings)) };
  }

  #postingsOf(term: string): Postings {
    return this.postings.get(term) ?? this.postings.set(term, new Postings()).get(term)!;
  }

  lengthOf(slot: number, field: number): number {
    return this.#lengths[slot * FIELD_WEIGHTS.length + field]!;
  }

  scopeOf(slots: number[]): IndexScope {
    const includes = new Uint8Array(this.size);
    for (const slot of slots) includes[slot] = 1;
    const averageLengths = FIELD_WEIGHTS.map((_, field) => {
      const lengths = slots.map((slot) => this.lengthOf(slot, field)).filter(Boolean);
      return lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
    });
    return {
      includes,
      size: slots.length,
      averageLengths,
      depth:
        slots.filter((slot) => this.lengthOf(slot, 3) >= SUBSTANTIAL_LENGTH).length / (slots.length || 1),
      fieldWeights: new Float64Array(),
      rarities: new Map(),
    };
  }

  /** Entries added after the scope was made, such as drafts, get weights too. */
  #weighFields(scope: IndexScope): void {
    if (scope.fieldWeights.length === this.#lengths.length) return;
    scope.fieldWeights = Float64Array.from(this.#lengths, (length, at) => {
      const field = at % FIELD_WEIGHTS.length;
      return (
        FIELD_WEIGHTS[field]! /
        (1 - LENGTH_NORMALIZATION + (LENGTH_NORMALIZATION * length) / scope.averageLengths[field]!)
      );
    });
  }

  /**
   * Scores every slot, in or out of the scope. Scores are normalized by the query's weight, so that one threshold works for all
   * request lengths and catalog sizes. `byOrigin` collects subtotals. `scores`, if given, must hold zeros.
   */
  score(
    query: QueryTerm[],
    scope: IndexScope,
    byOrigin: Partial<Record<QueryTerm["origin"], Float64Array>> = {},
    scores = new Float64Array(this.size),
  ): Float64Array {
    this.#weighFields(scope);
    const queryWeight = this.#weighQuery(query, scope).total;
    // Among few skills, a word is less likely to match by chance.
    const scale = Math.sqrt(queryWeight) / (1 + (0.5 * SMOOTHING_SKILLS) / (SMOOTHING_SKILLS + scope.size));
    for (const asked of withGlosses(query)) {
      const postings = this.postings.get(asked.term);
      if (!postings) continue;
      const [{ data, end }, own] = [postings, byOrigin[asked.origin]];
      const scaled = (asked.weight * this.#rarityOf(asked.term, scope)) / scale;
      const weighting = this.#weightingFor(asked, scope);
      const counted = this.#countedInEnglish(asked.term, postings);
      for (let at = 0; at < end; at += 2) {
        const slot = data[at]!;
        if (counted?.has(slot)) continue;
        const gain = scaled * termScore(slot, data[at + 1]!, weighting);
        scores[slot]! += gain;
        if (own) own[slot]! += gain;
      }
    }
    for (const [slot, factor] of this.findExcluded(query, scope)) scores[slot]! *= factor;
    return scores;
  }

  /** The entries that say they are not for this request, each with a factor below 1 for its score. */
  findExcluded(query: QueryTerm[], scope: IndexScope): Map<number, number> {
    const { byTerm, total } = this.#weighQuery(query, scope);
    const factors = new Map<number, number>();
    for (const { slot, terms } of [...byTerm.keys()].flatMap((term) => this.#exclusions.get(term) ?? [])) {
      if (!terms.every((term) => byTerm.has(term))) continue;
      // The larger the share of the request that the skill excludes, the more its score is reduced.
      const share = terms.reduce((sum, term) => sum + byTerm.get(term)!, 0) / total;
      factors.set(slot, (factors.get(slot) ?? 1) * Math.max(MIN_RULED_OUT_FACTOR, 1 - (3 * share) ** 2));
    }
    return factors;
  }

  /** For a gloss, the entries whose head has the English word too. A skill in two languages must not score twice. */
  #countedInEnglish(term: string, glossed: Postings): Set<number> | undefined {
    return isGloss(term) ? this.postings.get(fromGloss(term))?.inHeadAmong(glossed) : undefined;
  }

  /** In a Chinese catalog every English word is rare, so one counts as no rarer than its translations. */
  #rarityOf(term: string, scope: IndexScope): number {
    const rarity = (each: string) => rarityOf(this.postings.get(each) ?? NO_POSTINGS, scope);
    return Math.min(rarity(term), rarity(toGloss(term)));
  }

  #weighQuery(query: QueryTerm[], scope: IndexScope): { byTerm: Map<string, number>; total: number } {
    const byTerm = new Map<string, number>();
    let total = 0;
    for (const { term, weight, origin } of query.filter((each) => each.origin !== "related")) {
      byTerm.set(term, weight * rarityOf(this.postings.get(term) ?? NO_POSTINGS, scope));
      // Chinese pairs overlap, so two make one word.
      if (origin === "written") total += byTerm.get(term)! / (isChinese(term) ? 2 : 1);
    }
    return { byTerm, total: Math.max(total, 1) };
  }

  /** The terms that affected one entry's score, largest effect first, each with the first field that contains it. */
  explain(query: QueryTerm[], scope: IndexScope, slot: number): TermHit[] {
    this.#weighFields(scope);
    const hits = withGlosses(query).flatMap((term) => {
      const postings = this.postings.get(term.term) ?? NO_POSTINGS;
      const counts = postings.countsOf(slot);
      if (!counts || this.#countedInEnglish(term.term, postings)?.has(slot)) return [];
      const share =
        term.weight *
        this.#rarityOf(term.term, scope) *
        termScore(slot, counts, this.#weightingFor(term, scope));
      return {
        ...term,
        share,
        field: share < 0 ? "ruledOut" : FIELDS.find((_, field) => countIn(counts, field))!,
      };
    });
    return hits.toSorted((a, b) => Math.abs(b.share) - Math.abs(a.share));
  }

  /** Whether an entry in the scope has the term in its head or, with `mentions`, anywhere. */
  has(term: string, { includes }: IndexScope, fields = HEAD_MASK): boolean {
    const { data, end } = this.postings.get(term) ?? NO_POSTINGS;
    for (let at = 0; at < end; at += 2) if (includes[data[at]!] && data[at + 1]! & fields) return true;
    return false;
  }

  mentions(term: string, scope: IndexScope): boolean {
    return this.has(term, scope, ~0);
  }

  /** The terms that a half-typed word, or one Chinese character, could become. */
  completions(typed: string): string[] {
    const fits = isChinese(typed)
      ? (term: string) => term.includes(typed)
      : // A typed word can be longer than its stem ("translati"), or lack the stem's final e ("chasi").
        (term: string) =>
          term.startsWith(typed) ||
          (term.length >= Math.max(4, typed.length - 3) && typed.startsWith(term.replace(/e$/, "")));
    if (this.#headTerms.size !== this.size) {
      const byCharacter = new Map<string, string[]>();
      for (const [term, { isInHead }] of this.postings)
        if (isInHead)
          for (const character of new Set(isChinese(term) ? term : term[0]))
            addToGroup(byCharacter, character, term);
      this.#headTerms = { size: this.size, byCharacter };
    }
    const [first = ""] = typed;
    return this.#headTerms.byCharacter.get(first)?.filter(fits) ?? [];
  }

  #weightingFor({ term, origin }: QueryTerm, { fieldWeights }: IndexScope): TermWeighting {
    return {
      fieldWeights,
      ifRuledOut: origin === "related" ? 0 : RULED_OUT_SCORE,
      isDiscounted: origin === "translated" && !isGloss(term) ? this.#isInChinese : null,
    };
  }
}

/** The slots in the scope with the highest scores above zero, best first. */
export function topSlots(
  scores: Float64Array,
  includes: Uint8Array,
  limit: number,
  among?: ArrayLike<number>,
): number[] {
  const best: number[] = [];
  let floor = 0;
  const { length } = among ?? scores;
  for (let at = 0; at < length; at++) {
    const slot = among ? among[at]! : at;
    if (scores[slot]! <= floor || !includes[slot]) continue;
    let place = Math.min(best.length, limit - 1);
    for (; place > 0 && scores[best[place - 1]!]! < scores[slot]!; place--) best[place] = best[place - 1]!;
    best[place] = slot;
    if (best.length === limit) floor = scores[best.at(-1)!]!;
  }
  return best;
}
