// What two skills' own texts and files say of their conflict.

import { keyBy, memoize, uniq } from "es-toolkit";
import { LRUCache } from "lru-cache";
import { z } from "zod";

import { splitDescription } from "@/lib/engine/matching/exclusions";
import { findTopSkill } from "@/lib/engine/matching/golden";
import { translate } from "@/lib/engine/matching/lexicon";
import { normalizeExample } from "@/lib/engine/matching/likeness";
import { scoreRequest } from "@/lib/engine/matching/ranking";
import { markSharedTerms } from "@/lib/engine/matching/shared-terms";
import { INDEXED_LENGTH } from "@/lib/engine/matching/skill-index";
import { countShared, isChinese, termsIn, tokenize, wordsIn } from "@/lib/engine/matching/tokens";
import type { CatalogEntry, CatalogView } from "@/lib/features/registry/shared/catalog";
import { risk } from "@/lib/features/registry/shared/skill-view";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import { createYielder } from "@/lib/platform/yielder";

import { comparisonOf } from "../../internal/compare-skills";
import { rankIn } from "../../internal/drafts";

export const MAX_SHOWN = 5;
/** Smaller files are often identical by chance. */
const MIN_FILE_BYTES = 100;
const MAX_TRIED = 30;
/** Beyond this many, a shared term adds too little to the score to be a reason. */
const TELLING_TERMS = 15;
const MAX_REMEMBERED = 50;

export type Pair = [CatalogEntry, CatalogEntry];

const wording = z.array(z.object({ text: z.string(), shared: z.boolean() }));
const side = z.object({
  skill: z.string(),
  version: z.string(),
  /** The skill's description can be changed only at its source. */
  synced: z.boolean(),
  risk,
  name: wording,
  description: wording,
  triggers: z.array(wording),
});

export const textEvidenceView = z.object({
  /** Each skill's wording, split into the parts that the other skill shares and the rest. */
  sides: z.tuple([side, side]),
  /** The words that add most to the score, of those that aren't in both descriptions. */
  sharedWords: z.array(z.string()),
  sameName: z.boolean(),
  sameExamples: z.array(z.string()),
  /** Paths that both have, with the same bytes or, for SKILL.md, nearly the same words. */
  sameFiles: z.array(z.string()),
});

interface TextEvidence extends z.output<typeof textEvidenceView> {
  /** One skill's examples and golden cases that words alone route to the other. */
  misroutedByWords: { request: string; of: string; reaches: string }[];
}

/** It depends only on the view, which any change to a skill replaces. So it is never stale, and goes with the view. */
const remembered = new WeakMap<CatalogView, LRUCache<string, TextEvidence>>();

export async function textEvidenceOf(db: Db, view: CatalogView, pairs: Pair[]): Promise<TextEvidence[]> {
  const cache = remembered.get(view) ?? new LRUCache<string, TextEvidence>({ max: MAX_REMEMBERED });
  remembered.set(view, cache);
  const keyOf = ([a, b]: Pair) => `${a.id} ${b.id}`;
  const evidence = pairs.map((pair) => cache.get(keyOf(pair)));
  const missing = pairs.filter((_, at) => !evidence[at]);
  if (missing.length > 0) {
    const [compare, yieldIfDue] = [await readTexts(db, view, uniq(missing.flat())), createYielder()];
    for (const [at, pair] of pairs.entries()) {
      cache.set(keyOf(pair), (evidence[at] ??= compare(pair)));
      await yieldIfDue();
    }
  }
  return evidence as TextEvidence[];
}

export function leaderOf(view: CatalogView, skill: string, strengths: Float64Array): string | null {
  return findTopSkill(skill, rankIn(view, strengths, 2));
}

/** Returns a function that compares any two of these skills. */
async function readTexts(db: Db, view: CatalogView, entries: CatalogEntry[]) {
  const versions = await db.version.findMany({
    where: { id: { in: entries.map(({ versionId }) => versionId) } },
    select: {
      id: true,
      instructions: true,
      files: { select: { path: true, hash: true }, where: { size: { gte: MIN_FILE_BYTES } } },
    },
  });
  const stored = keyBy(versions, ({ id }) => id);
  const comparison = comparisonOf(view, null);
  await comparison.read(entries);
  const spellingsOf = memoize((entry: CatalogEntry) =>
    spellingsIn(
      [...entry.examples, stored[entry.versionId]!.instructions.slice(0, INDEXED_LENGTH)].join("\n"),
    ),
  );
  const wordsOf = memoize(
    ({ versionId }: CatalogEntry) =>
      new Set(wordsIn(stored[versionId]!.instructions.slice(0, INDEXED_LENGTH))),
  );
  const [routed, yieldIfDue] = [new Map<CatalogEntry, Map<string | null, string[]>>(), createYielder()];
  for (const entry of entries) {
    const cases = entry.cases.filter(({ shouldTrigger }) => shouldTrigger).map(({ query }) => query);
    const requests = [...cases, ...entry.examples].slice(0, MAX_TRIED);
    routed.set(
      entry,
      groupBy(requests, (request) => leaderOf(view, entry.id, scoreRequest(view, request))),
    );
    await yieldIfDue();
  }
  const misrouted = (from: CatalogEntry, to: CatalogEntry) =>
    (routed.get(from)!.get(to.id) ?? [])
      .slice(0, MAX_SHOWN)
      .map((request) => ({ request, of: from.id, reaches: to.id }));

  return (pair: Pair): TextEvidence => {
    const [a, b] = pair;
    const described = pair.map(({ name, description }) => termsIn(`${name} ${description}`));
    const sharedWords = comparison
      .sharedTerms(a, b)
      .slice(0, TELLING_TERMS)
      .filter((term) => !described.every((terms) => terms.has(term)))
      .flatMap((term) => spellingsOf(a).get(term) ?? spellingsOf(b).get(term) ?? []);
    const hashes = new Set(stored[b.versionId]!.files.map(({ hash }) => hash));
    const identical = stored[a.versionId]!.files.filter(
      ({ path, hash }) => hashes.has(hash) && !/^licen[sc]e/i.test(path),
    );
    const [ours, theirs] = [wordsOf(a), wordsOf(b)];
    const isCopy = ours.size >= 20 && countShared(ours, theirs) >= 0.9 * Math.max(ours.size, theirs.size);
    const theirExamples = new Set(b.examples.map(normalizeExample));
    const sameFiles = uniq([...(isCopy ? ["SKILL.md"] : []), ...identical.map(({ path }) => path)]);
    return {
      sides: [describeSide(a, b), describeSide(b, a)],
      sharedWords: sharedWords.slice(0, MAX_SHOWN),
      sameName: a.slug === b.slug,
      sameExamples: a.examples
        .filter((each) => theirExamples.has(normalizeExample(each)))
        .slice(0, MAX_SHOWN),
      sameFiles: sameFiles.slice(0, 2 * MAX_SHOWN),
      misroutedByWords: [...misrouted(a, b), ...misrouted(b, a)],
    };
  };
}

/** Each term as it is first written. Numbers, and pairs of Chinese characters that are no word, are left out. */
function spellingsIn(text: string): Map<string, string> {
  const spellings = new Map<string, string>();
  for (const word of new Set(wordsIn(text)))
    for (const { term, start, end } of tokenize(word))
      if (!spellings.has(term) && (isChinese(term) ? translate(term).length > 0 : /\p{L}{2}/u.test(term)))
        spellings.set(term, word.slice(start, end));
  return spellings;
}

function describeSide(entry: CatalogEntry, other: CatalogEntry): z.output<typeof side> {
  const otherTerms = termsIn(
    [other.name, splitDescription(other.description).wanted, ...other.examples].join("\n"),
  );
  const mark = (words: string) => markSharedTerms(words, otherTerms);
  return {
    skill: entry.id,
    version: entry.version,
    synced: entry.isSynced,
    risk: entry.risk,
    name: mark(entry.name),
    description: mark(entry.description),
    triggers: entry.examples.slice(0, 2 * MAX_SHOWN).map(mark),
  };
}
