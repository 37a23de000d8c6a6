import type { Db, Prisma } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

const withMembers = {
  members: { select: { skillId: true, pin: true }, orderBy: { skillId: "asc" } },
} as const;

export type StoredCollection = Prisma.CollectionGetPayload<{ include: typeof withMembers }>;

/** With every member, whoever may see it. */
export function unsafeFindCollection(db: Db, id: string): Promise<StoredCollection | null> {
  return db.collection.findUnique({ where: { id }, include: withMembers });
}

/** Serializes changes to a namespace's collections. Take this lock before reading one that will change. */
export async function lockCollections(tx: Db, namespace: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM namespaces WHERE name = ${namespace} FOR NO KEY UPDATE`;
}

/** Every change to a collection must call this: see `collectionsRevision`. */
export async function markCollectionsChanged(tx: Db, namespace: string): Promise<void> {
  await tx.namespace.update({ where: { name: namespace }, data: { collectionsRevision: { increment: 1 } } });
}

/** A required collection puts its skills on other people's machines, so a publisher's role is not enough. */
export function changeObstacle(
  person: Person,
  { id, namespace, requiredFor }: Pick<StoredCollection, "id" | "namespace" | "requiredFor">,
): Refusal | null {
  if (requiredFor.length === 0 || can(person, "settings.manage", namespace)) return null;
  return new Refusal(
    "forbidden",
    msg(
      "collection_change_forbidden",
      "{collection} is required for a group, so only an admin of {namespace} can change it.",
      { collection: id, namespace },
    ),
  );
}

/** The collections that a person may change: see `changeObstacle`. */
export function whereEditable(person: Person): Prisma.CollectionWhereInput {
  return {
    OR: [
      { namespace: { in: namespacesWhere(person, "settings.manage") } },
      { namespace: { in: namespacesWhere(person, "skills.publish") }, requiredFor: { isEmpty: true } },
    ],
  };
}

export function deletionObstacle({ id, requiredFor }: StoredCollection): Refusal | null {
  if (requiredFor.length === 0) return null;
  return new Refusal(
    "conflict",
    msg(
      "collection_delete_required",
      "{collection} can't be deleted while it is required for a group. An instance admin can make it optional.",
      { collection: id },
    ),
  );
}
