import { z } from "zod";

import { SKILL_KINDS } from "@/lib/engine/bundle/manifest/kind";
import { onBehalfOf } from "@/lib/features/insights/costs/shared/model-usage";
import { Ranker } from "@/lib/features/routing/shared/ranker";
import type { Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/platform/kernel/paging";

import { type Catalog, type CatalogEntry, currentCatalog } from "../shared/catalog";
import { findMissingRequirements } from "../shared/requirements";
import { catalogItem, type CatalogItem, risk } from "../shared/skill-view";
import { sortView, startingWith } from "./internal/ordering";
import { findRecentUse } from "./internal/recent-use";
import { search } from "./internal/search";

/** People search as they type, so words serve sooner than they do in routing. */
const MAX_MODEL_SECONDS = 3;

export const CATALOG_STATUSES = [
  "live",
  "held",
  "in_review",
  "rejected",
  "yanked",
  "deprecated",
  "gone_upstream",
  "archived",
] as const;

export const CATALOG_SORTS = ["use", "success", "recency", "name"] as const;
export type CatalogSort = (typeof CATALOG_SORTS)[number];
export const OWN_LISTS = ["favourites", "recent"] as const;

async function findFavourites(db: Db, { id: userId }: Person): Promise<Set<string>> {
  return new Set((await db.favourite.findMany({ where: { userId } })).map(({ skillId }) => skillId));
}

function hasStatus({ listing }: CatalogEntry, status: (typeof CATALOG_STATUSES)[number]): boolean {
  if (status === "archived" || status === "deprecated") return listing[status];
  return status === "gone_upstream" ? listing.goneUpstream : listing.status === status;
}

/** Each skill's latest version that is in review or held. The index can't tell, as it has only a live skill's live version. */
async function findPendingVersions(
  db: Db,
  namespaces: string[],
  status: "in_review" | "held",
): Promise<Map<string, CatalogItem["matchedVersion"]>> {
  const versions = await db.version.findMany({
    where: {
      ...(status === "held" ? { state: "ready", held: true, canaries: { none: {} } } : { state: status }),
      skill: { namespace: { in: namespaces } },
    },
    select: { skillId: true, number: true },
    orderBy: { publishedAt: "asc" },
  });
  return new Map(versions.map(({ skillId, number }) => [skillId, { version: number, status }]));
}

/** Null if there is no model, or it fails, or the text is too short to mean anything. */
async function findSimilarity(catalog: Catalog, text: string) {
  if (/^[ -~]{0,2}$/.test(text) || !/\p{L}/u.test(text)) return null;
  // Only live skills get vectors, so a view with others would look for theirs on every search.
  return (await Ranker.of(catalog.live())).similarityTo(text, MAX_MODEL_SECONDS);
}

export const listSkills = defineQuery({
  name: "skills.list",
  summary: "Search the catalog, by name or by request.",
  route: "GET /skills",
  permission: "skills.read",
  input: z.object({
    q: text(2000).optional(),
    namespace: text(64).optional(),
    tag: text(100).toLowerCase().optional(),
    risk: risk.optional(),
    status: z.enum(CATALOG_STATUSES).optional(),
    kind: z.enum(SKILL_KINDS).optional(),
    only: z.enum(OWN_LISTS).optional().describe("Only your favourites, or the skills that you used recently"),
    sort: z
      .enum(CATALOG_SORTS)
      .optional()
      .describe("By default: the best match for `q`, your last use, or the id"),
    ...byOffset,
  }),
  output: pageOf(catalogItem).extend({ total: z.number() }),
  async handle({ q, namespace, tag, risk, status, kind, only, sort, limit, cursor }, { db, person }) {
    const namespaces = namespacesWhere(person, "skills.read", namespace);
    const catalog = await currentCatalog();
    const view = catalog.listed(namespaces, status === "archived");
    const similarity = q ? await onBehalfOf(person, () => findSimilarity(catalog, q)) : null;
    const pending =
      status === "in_review" || status === "held" ? await findPendingVersions(db, namespaces, status) : null;
    const lastUses = only === "recent" ? await findRecentUse(db, person) : null;
    const own = only === "favourites" ? await findFavourites(db, person) : lastUses;
    const byLastUse = lastUses && !q ? startingWith(view, [...lastUses.keys()]) : undefined;
    const order = sort ? await sortView(view, sort, { db, person, namespace }) : byLastUse;
    const passes = (entry: CatalogEntry) =>
      (!own || own.has(entry.id)) &&
      (!kind || entry.listing.kind === kind) &&
      (!tag || entry.tags.includes(tag)) &&
      (!risk || entry.risk === risk) &&
      (!status || hasStatus(entry, status) || Boolean(pending?.has(entry.id)));
    const { first, total } = search(view, {
      request: q,
      similarity,
      passes: tag || risk || status || kind || own ? passes : undefined,
      order,
      count: cursor + limit + 1,
    });
    const { items, nextCursor } = sliceToPage(first, { limit, cursor });
    const missing = await findMissingRequirements(db, items);
    return {
      items: items.map(({ listing }, at) => {
        const matchedVersion = listing.status === status ? undefined : pending?.get(listing.id);
        const lastUsedAt = lastUses?.get(listing.id);
        return missing[at] || matchedVersion || lastUsedAt
          ? { ...listing, unavailable: missing[at] ?? null, matchedVersion, lastUsedAt }
          : listing;
      }),
      nextCursor,
      total,
    };
  },
});
