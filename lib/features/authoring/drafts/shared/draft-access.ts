import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import { withSkill } from "@/lib/features/registry/shared/versions";
import { type Db, type Prisma, takeLock } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

const withVersions = {
  include: {
    scope: true,
    author: { select: { name: true, email: true } },
    baseVersion: withSkill,
    originVersion: withSkill,
    publishedVersion: { select: { skillId: true, number: true } },
  },
} as const;

export type StoredDraft = Omit<Prisma.DraftGetPayload<typeof withVersions>, "skillId"> & { skillId?: string };

/** The statuses in which a draft can still be edited and published. */
export const OPEN_STATUSES = ["draft", "proposed"] as const;

/** A person's own drafts, and those that were proposed where they publish or review. */
export function whereVisibleDraft(person: Person): Prisma.DraftWhereInput {
  const decided = [
    ...namespacesWhere(person, "skills.publish"),
    ...namespacesWhere(person, "versions.review"),
  ];
  return {
    namespace: { in: namespacesWhere(person, "skills.read") },
    OR: [{ authorId: person.id }, { status: { not: "draft" }, namespace: { in: decided } }],
    // A skill can become server-only after a draft of it was started.
    NOT: {
      skill: { is: { serverOnly: true } },
      namespace: { notIn: namespacesWhere(person, "skills.inspect") },
    },
  };
}

/** Null unless the person may see the draft and its files. Pass the result to `authorize`. */
export async function findDraft(db: Db, id: string, person: Person): Promise<StoredDraft | null> {
  const draft = await db.draft.findFirst({ where: { id, ...whereVisibleDraft(person) }, ...withVersions });
  if (!draft) return null;
  // Someone else may have merged in a version whose files its author may not read.
  if (draft.baseVersion && (await contentObstacle(db, person, draft.baseVersion))) return null;
  return { ...draft, skillId: draft.skillId ?? undefined };
}

/** Serializes changes to a draft. Take this lock before a skill's. */
export async function lockAndFindDraft(tx: Db, id: string, person: Person): Promise<StoredDraft | null> {
  await takeLock(tx, `draft ${id}`);
  return findDraft(tx, id, person);
}

/** Why this person may not change a draft that they can see; null if they may. */
export function draftEditObstacle(person: Person, draft: StoredDraft): Refusal | null {
  if (draft.status === "accepted")
    return new Refusal(
      "conflict",
      msg("draft_published", "This draft has been published, and can't be changed."),
    );
  if (draft.status === "closed")
    return new Refusal("conflict", msg("draft_closed", "This draft has been closed, and can't be changed."));
  if (draft.authorId === person.id || can(person, "skills.publish", draft.namespace)) return null;
  return new Refusal(
    "forbidden",
    msg("draft_not_editable", "Only its author and publishers can edit this draft."),
  );
}
