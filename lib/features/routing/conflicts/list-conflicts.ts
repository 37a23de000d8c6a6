import { z } from "zod";

import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { flag, number, text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/platform/kernel/paging";

import { clusterView, findClusters } from "../shared/clusters";
import { type Conflict, conflictsIn, loadDismissalCheck } from "../shared/conflict-report";
import { evidenceView, gatherEvidence } from "./internal/conflict-evidence";

export const DEFAULT_MIN_SCORE = 0.5;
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
    ...byOffset,
  }),
  output: pageOf(conflictView).extend({
    total: z.number(),
    clusters: z.array(clusterView),
    computing: z.boolean(),
  }),
  isPending: ({ computing }) => computing,
  async handle({ namespace, minScore, dismissed, ...paging }, { db, person }) {
    const view = (await currentCatalog()).offered(namespacesWhere(person, "skills.read", namespace));
    const all = await conflictsIn(view);
    if (!all) return { items: [], nextCursor: null, total: 0, clusters: [], computing: true };

    const isDismissed = await loadDismissalCheck(db);
    const listed = all.filter((each) => each.score >= minScore && isDismissed(each) === dismissed);
    const { items, nextCursor } = sliceToPage(listed, paging);
    const strong = listed.filter(({ score }) => score >= DEFAULT_MIN_SCORE);
    const evidence = await gatherEvidence(db, person, view, items);
    return {
      items: items.map((conflict, at) => ({
        ...evidence[at]!,
        skills: [conflict.pair[0].id, conflict.pair[1].id] as [string, string],
        score: conflict.score,
        severity: severityOf(conflict),
      })),
      nextCursor,
      total: listed.length,
      clusters: paging.cursor === 0 ? findClusters(strong, all) : [],
      computing: false,
    };
  },
});

/** Choosing the wrong skill costs more if one of the two is high risk. */
function severityOf({ pair, score }: Conflict): (typeof SEVERITIES)[number] {
  const level =
    Number(score >= DEFAULT_MIN_SCORE) +
    Number(score >= 0.85) +
    Number(pair.some(({ risk }) => risk === "high"));
  return SEVERITIES[Math.min(level, 2)]!;
}
