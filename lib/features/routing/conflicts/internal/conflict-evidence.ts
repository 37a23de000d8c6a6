// Why two skills conflict. The evidence is gathered for one page of the report at a time.

import { uniq, uniqBy } from "es-toolkit";
import { z } from "zod";

import { isInChinese } from "@/lib/engine/matching/likeness";
import { MATCH_SCORE } from "@/lib/engine/matching/outcome";
import type { CatalogView } from "@/lib/features/registry/shared/catalog";
import type { Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import type { Person } from "@/lib/platform/kernel/actor";
import { createYielder } from "@/lib/platform/yielder";

import type { Conflict } from "../../shared/conflict-report";
import { Ranker } from "../../shared/ranker";
import { auditRouteReading, readableRoutes } from "../../shared/routes";
import { leaderOf, MAX_SHOWN, type Pair, textEvidenceOf, textEvidenceView } from "./text-evidence";

const RECENT_ROUTES = 2000;

export type ShownConflict = Conflict & { pair: Pair };

export const evidenceView = textEvidenceView.extend({
  /** Set if the embedding model finds the two alike, where their words hardly are. */
  sameMeaning: z.enum(["other_words", "other_language"]).nullable(),
  /** One skill's examples and golden cases that are routed to the other. */
  misrouted: z.array(z.object({ request: z.string(), of: z.string(), reaches: z.string() })),
  /** Real requests that matched both skills too closely to choose one. */
  ambiguous: z.array(z.string()),
  toldApartBy: z.array(z.string()),
});

export async function gatherEvidence(
  db: Db,
  person: Person,
  view: CatalogView,
  conflicts: ShownConflict[],
): Promise<z.output<typeof evidenceView>[]> {
  const pairs = conflicts.map(({ pair }) => pair);
  const [texts, ambiguous, ranker] = await Promise.all([
    textEvidenceOf(db, view, pairs),
    findAmbiguous(db, person, pairs),
    Ranker.of(view),
  ]);
  const [evidence, yieldIfDue] = [new Array<z.output<typeof evidenceView>>(), createYielder()];
  for (const [
    at,
    {
      pair: [a, b],
      toldApartBy,
      isByMeaning,
    },
  ] of conflicts.entries()) {
    const { misroutedByWords, ...ofTexts } = texts[at]!;
    // Embedding every example on a page would take too long, so the model only checks those that words misroute.
    const misrouted = [];
    for (const each of misroutedByWords) {
      if (
        !ranker.vectors ||
        leaderOf(view, each.of, (await ranker.rank(each.request)).strengths) === each.reaches
      )
        misrouted.push(each);
      await yieldIfDue();
    }
    evidence.push({
      ...ofTexts,
      sameMeaning: isByMeaning
        ? isInChinese(a) === isInChinese(b)
          ? "other_words"
          : "other_language"
        : null,
      misrouted,
      ambiguous: ambiguous[at]!,
      toldApartBy,
    });
  }
  return evidence;
}

async function findAmbiguous(db: Db, person: Person, pairs: Pair[]): Promise<string[][]> {
  const routes = await db.route.findMany({
    where: {
      ...readableRoutes(person),
      outcome: "ambiguous",
      candidates: { hasSome: uniq(pairs.flat()).map(({ id }) => id) },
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
  const shown = pairs.map(([a, b]) =>
    uniqBy(ambiguousByPair.get([a.id, b.id].join()) ?? [], ({ request }) => request).slice(0, MAX_SHOWN),
  );
  await auditRouteReading(db, person, shown.flat());
  return shown.map((ofPair) => ofPair.map(({ request }) => request));
}
