// Which skills leave for the git host. Publishers edit collections, so a private skill goes only if an admin chose a
// collection from its namespace while that was private.

import { z } from "zod";

import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { toPerson } from "@/lib/platform/kernel/people";
import { LIMITS } from "@/lib/platform/limits";
import { listOf, msg } from "@/lib/platform/messages/message";

import type { StoredMirror } from "../shared/mirror-view";

export const collectionIds = z.array(text(200)).max(LIMITS.pageSize).describe("Each as namespace/name");

/** The columns to store for an admin's choice. */
export async function chooseCollections(db: Db, given: string[]) {
  const collections = [...new Set(given)].toSorted();
  const found = await db.collection.findMany({ where: { id: { in: collections } }, select: { id: true } });
  const missing = collections.filter((id) => !found.some((each) => each.id === id));
  if (missing.length > 0) {
    const message = msg("collections_not_found", "These collections were not found: {collections}.", {
      collections: listOf(missing.slice(0, 10)),
    });
    throw invalidInput([{ field: "collections", message }]);
  }
  const namespaces = await db.namespace.findMany({
    where: { visibility: "private", name: { in: collections.map(namespaceOf) } },
    orderBy: { name: "asc" },
  });
  return { collections, privateNamespaces: namespaces.map(({ name }) => name) };
}

/** A viewer who sees what the mirror may hold. */
export async function readerFor(db: Db, { id, privateNamespaces }: StoredMirror): Promise<Person> {
  const roles = [null, ...privateNamespaces].map((namespace) => ({ role: "viewer" as const, namespace }));
  const namespaces = await db.namespace.findMany({
    select: { name: true, visibility: true },
    orderBy: { name: "asc" },
  });
  return toPerson({ id, email: "", name: "", memberOf: [], roles }, namespaces);
}

/** The mirror's collections that are no longer pushed. */
export async function listWithheld(db: Db, mirror: StoredMirror): Promise<string[]> {
  const visible = [...(await readerFor(db, mirror)).rolesByNamespace.keys()];
  const pushed = await db.collection.findMany({
    where: { id: { in: mirror.collections }, namespace: { in: visible } },
    select: { id: true },
  });
  return mirror.collections.filter((id) => !pushed.some((each) => each.id === id));
}
