import { difference, pick } from "es-toolkit";

import { membersOf } from "@/lib/features/identity/shared/groups";
import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { canSeeSkill, namespaceOf } from "../../shared/skill-id";
import { type Member, parseMember, referenceOf } from "./candidates";
import { markCollectionsChanged, changeObstacle, type StoredCollection } from "./stored-collection";

export const TOO_MANY_SKILLS = msg(
  "collection_too_large",
  "A collection can have at most {max, number} skills.",
  {
    max: LIMITS.collectionSkills,
  },
);

interface CollectionContent extends Pick<StoredCollection, "id" | "title" | "description" | "plugin"> {
  members: Member[];
}

/**
 * Creates or replaces a collection, under `lockCollections`. Members that the person can't see stay as they are.
 * Returns the facts for the audit log, or null if nothing changed.
 */
export async function storeCollection(
  tx: Db,
  person: Person,
  before: StoredCollection | null,
  { id, members, ...fields }: CollectionContent,
) {
  const namespace = namespaceOf(id);
  const had = before?.members.filter(({ skillId }) => canSeeSkill(person, skillId)).map(referenceOf) ?? [];
  const wanted = members.map(referenceOf);
  const [added, removed] = [difference(wanted, had), difference(had, wanted)];
  const changesMembers = added.length + removed.length > 0;
  if (!changesMembers && before?.title === fields.title && before.description === fields.description)
    return null;
  if (members.length > LIMITS.collectionSkills) throw new Refusal("too_large", TOO_MANY_SKILLS);
  const obstacle = before ? changeObstacle(person, before) : await countObstacle(tx, namespace);
  if (obstacle) throw obstacle;

  await tx.collection.upsert({
    where: { id },
    create: { id, namespace, ...fields },
    update: { ...fields, revision: { increment: 1 } },
  });
  await tx.collectionMember.deleteMany({
    where: { collectionId: id, skillId: { in: removed.map((each) => parseMember(each).skillId) } },
  });
  await tx.collectionMember.createMany({
    data: added.map((each) => ({ collectionId: id, ...parseMember(each) })),
  });
  await markCollectionsChanged(tx, namespace);
  if (before && changesMembers) await notifyRequiredGroups(tx, person, before);
  return {
    target: id,
    before: before ? pick(before, ["title", "description", "plugin"]) : undefined,
    after: { ...fields, isNew: !before, ...(await auditedMembers(tx, namespace, { added, removed })) },
  };
}

async function notifyRequiredGroups(
  tx: Db,
  actor: Person,
  { id, namespace, title, requiredFor }: StoredCollection,
) {
  if (requiredFor.length === 0) return;
  const others = (await membersOf(tx, requiredFor)).filter((member) => member.id !== actor.id);
  await notify(tx, others, {
    namespace,
    title: msg(
      "collection_skills_changed",
      "{actor} changed the skills in your required collection “{collection}”",
      {
        actor: actor.name,
        collection: title,
      },
    ),
    link: `/collections/${id}`,
  });
}

/** Whoever audits this namespace reads the event, so it names no skill of another namespace that is private. */
async function auditedMembers(tx: Db, namespace: string, change: { added: string[]; removed: string[] }) {
  const others = await tx.namespace.findMany({
    where: { visibility: "private", name: { not: namespace } },
    select: { name: true },
  });
  const hidden = new Set(others.map(({ name }) => name));
  const shown = (references: string[]) => references.filter((each) => !hidden.has(namespaceOf(each)));
  return { added: shown(change.added), removed: shown(change.removed) };
}

async function countObstacle(tx: Db, namespace: string): Promise<Refusal | null> {
  if ((await tx.collection.count({ where: { namespace } })) < LIMITS.collections) return null;
  return new Refusal(
    "conflict",
    msg("collections_limit", "A namespace can have at most {max, number} collections. Delete one first.", {
      max: LIMITS.collections,
    }),
  );
}
