import { z } from "zod";

import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { flag, number, text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { countConflicts, countUncovered, DEFAULT_MIN_SCORE, findConflicts } from "../shared/conflict-report";
import { clusterView, findClusters, MAX_CLUSTERS } from "./internal/clusters";
import { evidenceView, gatherEvidence, type ShownConflict } from "./internal/conflict-evidence";

const SEVERITIES = ["low", "medium", "high"] as const;

const conflictView = evidenceView.extend({
  skills: z.tuple([z.string(), z.string()]),
  score: z.number(),
  severity: z.enum(SEVERITIES),
});

export type ConflictView = z.output<typeof conflictView>;

export const listConflicts = defineQuery({
  name: "conflicts.list",
  summary:
    "List the pairs of live skills that may be confused with each other, worst first, with the evidence and their clusters.",
  route: "GET /conflicts",
  permission: "skills.read",
  input: z.object({
    namespace: text(64).optional(),
    minScore: number.min(0).max(1).default(DEFAULT_MIN_SCORE),
    /** Lists the dismissed conflicts instead. */
    dismissed: flag.default(false),
    maxClusters: number.int().min(0).max(MAX_CLUSTERS).default(MAX_CLUSTERS),
    ...byOffset,
  }),
  output: pageOf(conflictView).extend({
    total: z.number(),
    clusters: z.array(clusterView),
    clusterTotal: z.number(),
    /** The report doesn't cover the latest change yet. The rest is what it had before. */
    computing: z.boolean(),
  }),
  isPending: ({ computing }) => computing,
  async handle({ namespace, minScore, dismissed, maxClusters, limit, cursor }, { db, person }) {
    const namespaces = namespacesWhere(person, "skills.read", namespace);
    const filter = { namespaces, minScore, dismissed };
    // Asked first, so that the pairs are at least as new as the answer.
    const computing = (await countUncovered(db, namespaces)) > 0;
    const [found, total, clusters, catalog] = await Promise.all([
      findConflicts(db, filter, limit + 1, cursor),
      countConflicts(db, filter),
      cursor === 0 ? findClusters(db, filter, maxClusters) : { clusters: [], clusterTotal: 0 },
      currentCatalog(),
    ]);
    const { items, nextCursor } = toPage(found, limit, () => cursor + limit);
    const shown = items
      .map((each) => ({ ...each, pair: each.skills.map((id) => catalog.entries.get(id)) }))
      .filter((each): each is ShownConflict => each.pair.every((entry) => entry?.isOffered));
    const evidence = await gatherEvidence(db, person, catalog.offered(namespaces), shown);
    return {
      items: shown.map((conflict, at) => ({
        ...evidence[at]!,
        skills: conflict.skills,
        score: conflict.score,
        severity: severityOf(conflict),
      })),
      nextCursor,
      total,
      ...clusters,
      computing,
    };
  },
});

/** Choosing the wrong skill costs more if one of the two is high risk. */
function severityOf({ pair, score }: ShownConflict): (typeof SEVERITIES)[number] {
  const level =
    Number(score >= DEFAULT_MIN_SCORE) +
    Number(score >= 0.85) +
    Number(pair.some(({ risk }) => risk === "high"));
  return SEVERITIES[Math.min(level, 2)]!;
}
