import { z } from "zod";

import { groupByTheme } from "@/lib/engine/matching/themes";
import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { createLeaderFinder } from "@/lib/features/routing/shared/leader-finder";
import { Ranker } from "@/lib/features/routing/shared/ranker";
import { auditRouteReading, readableRoutes } from "@/lib/features/routing/shared/routes";
import type { Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { periodInput, periodOf, spanOf } from "@/lib/platform/kernel/days";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/platform/kernel/paging";

export const MAX_REQUESTS = 1000;
const MAX_EXAMPLES = 5;
/** Requests from before the model was in use are embedded this many a call, newest first, and grouped by words until then. */
const MAX_EMBEDDED = 200;

const gap = z.object({
  requests: z.number(),
  people: z.number(),
  lastAt: z.date(),
  /** The most recent distinct wordings. */
  examples: z.array(z.string()),
  /** The skill that the first example would be routed to today. */
  nowReaches: z.string().nullable(),
});

export type Gap = z.output<typeof gap>;

export const listGaps = defineQuery({
  name: "stats.listGaps",
  summary: "Group the requests that you may read and that matched no skill, ordered by number of users.",
  route: "GET /stats/gaps",
  permission: "skills.read",
  input: z.object({ ...periodInput, ...byOffset }),
  output: pageOf(gap).extend({
    requests: z.number(),
    /** Requests before this time have been pruned. Null unless that affects the period. */
    prunedBefore: z.date().nullable(),
  }),
  async handle({ limit, cursor, ...asked }, { db, person }) {
    const span = await spanOf(db, await periodOf(db, asked));
    const routes = await db.route.findMany({
      where: { ...readableRoutes(person), outcome: "none", at: span },
      select: { request: true, requesterId: true, namespace: true, at: true },
      orderBy: { number: "desc" },
      take: MAX_REQUESTS,
    });
    await auditRouteReading(db, person, routes);
    const ranker = await Ranker.of((await currentCatalog()).offered(namespacesWhere(person, "skills.read")));
    await ranker.prepare(
      routes.map(({ request }) => request),
      { limit: MAX_EMBEDDED },
    );
    const requests = routes.map((route) => ({ ...route, vector: ranker.preparedVectorOf(route.request) }));
    const gaps = (await groupByTheme(requests, ranker.vectors?.space))
      .map((group) => ({
        requests: group.length,
        people: new Set(group.map(({ requesterId }) => requesterId)).size,
        lastAt: group[0]!.at,
        examples: [...new Set(group.map(({ request }) => request))].slice(0, MAX_EXAMPLES),
      }))
      .toSorted((a, b) => b.people - a.people || b.requests - a.requests);
    const { items, nextCursor } = sliceToPage(gaps, { limit, cursor });
    const leaders = await createLeaderFinder(ranker)(items.map(({ examples }) => examples[0]!));
    return {
      items: items.map((each, at) => ({ ...each, nowReaches: leaders[at]! })),
      nextCursor,
      requests: routes.length,
      prunedBefore: await findPruneCutoff(db, span.gte),
    };
  },
});

async function findPruneCutoff(db: Db, since: Date): Promise<Date | null> {
  const [{ before }] = await db.$queryRaw<[{ before: Date | null }]>`
    SELECT max((after ->> 'olderThan')::timestamptz) AS before FROM audit_events WHERE action = 'retention.prune'`;
  return before && before > since ? before : null;
}
