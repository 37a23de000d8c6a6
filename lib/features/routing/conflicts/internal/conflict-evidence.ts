// Why two skills conflict. The evidence is gathered for one page of the report at a time.

import { keyBy, memoize, uniq, uniqBy } from "es-toolkit";
import { z } from "zod";

import { splitDescription } from "@/lib/engine/matching/exclusions";
import { findTopSkill } from "@/lib/engine/matching/golden";
import { translate } from "@/lib/engine/matching/lexicon";
import { isInChinese, normalizeExample } from "@/lib/engine/matching/likeness";
import { MATCH_SCORE } from "@/lib/engine/matching/outcome";
import { scoreRequest } from "@/lib/engine/matching/ranking";
import { markSharedTerms } from "@/lib/engine/matching/shared-terms";
import { INDEXED_LENGTH } from "@/lib/engine/matching/skill-index";
import { countShared, isChinese, termsIn, tokenize, wordsIn } from "@/lib/engine/matching/tokens";
import type { CatalogEntry, CatalogView } from "@/lib/features/registry/shared/catalog";
import { risk } from "@/lib/features/registry/shared/skill-view";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import type { Person } from "@/lib/platform/kernel/actor";
import { createYielder } from "@/lib/platform/yielder";

import { comparisonOf } from "../../internal/compare-skills";
import { rankIn } from "../../internal/drafts";
import type { Conflict } from "../../shared/conflict-report";
import { Ranker } from "../../shared/ranker";
import { auditRouteReading, readableRoutes } from "../../shared/routes";

const MAX_SHOWN = 5;
/** Smaller files are often identical by chance. */
const MIN_FILE_BYTES = 100;
const MAX_TRIED = 30;
/** Beyond this many, a shared term adds too little to the score to be a reason. */
const TELLING_TERMS = 15;
const RECENT_ROUTES = 2000;

export type ShownConflict = Conflict & { pair: [CatalogEntry, CatalogEntry] };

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

export const evidenceView = z.object({
  /** Each skill's wording, split into the parts that the other skill shares and the rest. */
  sides: z.tuple([side, side]),
  /** Set if the embedding model finds the two alike, where their words hardly are. */
  sameMeaning: z.enum(["other_words", "other_language"]).nullable(),
  /** The words that add most to the score, of those that aren't in both descriptions. */
  sharedWords: z.array(z.string()),
  sameName: z.boolean(),
  sameExamples: z.array(z.string()),
  /** One skill's examples and golden cases that are routed to the other. */
  misrouted: z.array(z.object({ request: z.string(), of: z.string(), reaches: z.string() })),
  /** Real requests that matched both skills too closely to choose one. */
  ambiguous: z.array(z.string()),
  /** Paths that both have, with the same bytes or, for SKILL.md, nearly the same words. */
  sameFiles: z.array(z.string()),
  toldApartBy: z.array(z.string()),
});

export async function gatherEvidence(
  db: Db,
  person: Person,
  view: CatalogView,
  conflicts: ShownConflict[],
): Promise<z.output<typeof evidenceView>[]> {
  const entries = uniq(conflicts.flatMap(({ pair }) => pair));
  const versions = await db.version.findMany({
    where: { id: { in: entries.map(({ versionId }) => versionId) } },
    select: {
      id: true,
      instructions: true,
      files: { select: { path: true, hash: true }, where: { size: { gte: MIN_FILE_BYTES } } },
    },
  });
  const routes = await db.route.findMany({
    where: {
      ...readableRoutes(person),
      outcome: "ambiguous",
      candidates: { hasSome: entries.map(({ id }) => id) },
    },
    select: { request: true, candidates: true, scores: true, requesterId: true, namespace: true },
    orderBy: { number: "desc" },
    take: RECENT_ROUTES,
  });
  // A route is also ambiguous if its one good candidate is weak, which says nothing about the runner-up.
  const close = routes.filter(
    ({ scores: [first = 0, second = 0] }) => first < MATCH_SCORE * (first + second),
  );
  const ambiguousByPair = groupBy(close, ({ candidates }) => candidates.slice(0, 2).toSorted().join());
  const shownFor = ([a, b]: ShownConflict["pair"]) =>
    uniqBy(ambiguousByPair.get([a.id, b.id].join()) ?? [], ({ request }) => request).slice(0, MAX_SHOWN);
  await auditRouteReading(
    db,
    person,
    conflicts.flatMap(({ pair }) => shownFor(pair)),
  );
  const stored = keyBy(versions, ({ id }) => id);
  const misrouted = await findMisrouted(view, conflicts);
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

  const [evidence, yieldIfDue] = [new Array<z.output<typeof evidenceView>>(), createYielder()];
  for (const [at, { pair, toldApartBy, isByMeaning }] of conflicts.entries()) {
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
    evidence.push({
      sides: [describeSide(a, b), describeSide(b, a)],
      sameMeaning: isByMeaning
        ? isInChinese(a) === isInChinese(b)
          ? "other_words"
          : "other_language"
        : null,
      sharedWords: sharedWords.slice(0, MAX_SHOWN),
      sameName: a.slug === b.slug,
      sameExamples: a.examples
        .filter((each) => theirExamples.has(normalizeExample(each)))
        .slice(0, MAX_SHOWN),
      misrouted: misrouted[at]!,
      ambiguous: shownFor([a, b]).map(({ request }) => request),
      sameFiles: sameFiles.slice(0, 2 * MAX_SHOWN),
      toldApartBy,
    });
    await yieldIfDue();
  }
  return evidence;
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

/** Embedding every example on a page would take too long, so the model only checks those that words misroute. */
async function findMisrouted(view: CatalogView, conflicts: ShownConflict[]) {
  const [ranker, yieldIfDue] = [await Ranker.of(view), createYielder()];
  const leaderOf = ({ id }: CatalogEntry, strengths: Float64Array) =>
    findTopSkill(id, rankIn(view, strengths, 2));
  const routed = new Map<CatalogEntry, Map<string | null, string[]>>();
  for (const entry of uniq(conflicts.flatMap(({ pair }) => pair))) {
    const cases = entry.cases.filter(({ shouldTrigger }) => shouldTrigger).map(({ query }) => query);
    const requests = [...cases, ...entry.examples].slice(0, MAX_TRIED);
    routed.set(
      entry,
      groupBy(requests, (request) => leaderOf(entry, scoreRequest(view, request))),
    );
    await yieldIfDue();
  }
  const between = async (from: CatalogEntry, to: CatalogEntry) => {
    const found = [];
    for (const request of routed.get(from)!.get(to.id)?.slice(0, MAX_SHOWN) ?? []) {
      if (leaderOf(from, (await ranker.rank(request)).strengths) === to.id)
        found.push({ request, of: from.id, reaches: to.id });
      await yieldIfDue();
    }
    return found;
  };
  const misrouted = [];
  for (const { pair } of conflicts)
    misrouted.push([...(await between(...pair)), ...(await between(pair[1], pair[0]))]);
  return misrouted;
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
