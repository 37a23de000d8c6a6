import { currentCatalog } from "@/lib/features/registry/shared/catalog";
import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import type { Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Context } from "@/lib/platform/kernel/operation";

import { neighboursOf } from "../shared/neighbours";

export type IndexedSkill = Awaited<ReturnType<typeof authorizeIndexedSkill>>;

/** Authorizes a skill, and returns its catalog entry with the view and the neighbours that the caller can see. */
export async function authorizeIndexedSkill(skill: string, context: Context & { db: Db }) {
  await context.authorize(unsafeFindVersion(context.db, skill));
  const catalog = await currentCatalog();
  const view = catalog.offered(namespacesWhere(context.person, "skills.read"));
  const entry = catalog.entries.get(skill)!;
  const neighbours = await neighboursOf(context.db, context.person, view, entry);
  // The report may already have a skill that was published after the catalog was read.
  const nearest = neighbours.flatMap((each) => catalog.entries.get(each.skill) ?? []);
  return { view, entry, neighbours, nearest };
}
