import { z } from "zod";

import { visibleGroupNames } from "@/lib/features/identity/shared/groups";
import type { Prisma } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { flag, text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { skillId, slugOf } from "../shared/skill-id";
import { collectionSummary } from "./internal/collection-view";
import { whereEditable } from "./internal/stored-collection";

export const listCollections = defineQuery({
  name: "collections.list",
  summary: "List collections, by id.",
  route: "GET /collections",
  permission: "skills.read",
  input: z.object({
    q: text(200).optional().describe("Text in its id, title or description"),
    namespace: text(64).optional(),
    skill: skillId.optional().describe("Only those that list this skill"),
    required: flag.optional().describe("If true, only those that are required of you"),
    editable: flag.optional().describe("If true, only those that you may change"),
    ...byOffset,
  }),
  output: pageOf(collectionSummary.extend({ skillCount: z.number() })).extend({ total: z.number() }),
  async handle({ q, namespace, skill, required, editable, limit, cursor }, { db, person }) {
    const visible = { skill: { namespace: { in: namespacesWhere(person, "skills.read") } } };
    // Prisma passes LIKE's wildcards on.
    const matches = { contains: q?.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
    const where: Prisma.CollectionWhereInput = {
      namespace: { in: namespacesWhere(person, "skills.read", namespace) },
      ...(q && { OR: [{ id: matches }, { title: matches }, { description: matches }] }),
      ...(editable && { AND: whereEditable(person) }),
      ...(skill && { members: { some: { skillId: skill, ...visible } } }),
      ...(required && { requiredFor: { hasSome: person.memberOf } }),
    };
    const rows = await db.collection.findMany({
      where,
      orderBy: { id: "asc" },
      skip: cursor,
      take: limit + 1,
    });
    if (rows.length === 0 && cursor === 0) return { items: [], nextCursor: null, total: 0 };
    const { items, nextCursor } = toPage(rows, limit, () => cursor + limit);
    const counts = await db.collectionMember.groupBy({
      by: ["collectionId"],
      where: { collectionId: { in: items.map(({ id }) => id) }, ...visible },
      _count: true,
    });
    const countOf = new Map(counts.map(({ collectionId, _count }) => [collectionId, _count]));
    const isAnyRequired = items.some(({ requiredFor }) => requiredFor.length > 0);
    const groups = isAnyRequired ? await visibleGroupNames(db, person) : [];
    return {
      items: items.map((collection) => ({
        ...collection,
        name: slugOf(collection.id),
        isRequired: collection.requiredFor.some((group) => person.memberOf.includes(group)),
        requiredFor: collection.requiredFor.filter((group) => groups.includes(group)),
        skillCount: countOf.get(collection.id) ?? 0,
      })),
      nextCursor,
      total: await db.collection.count({ where }),
    };
  },
});
