import { findDraft } from "@/lib/features/authoring/drafts/shared/draft-access";
import { contentObstacle } from "@/lib/features/registry/shared/stored-files";
import { withSkill } from "@/lib/features/registry/shared/versions";
import { type Db, type Prisma, takeLock } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import type { SubjectReference } from "../shared/subject";

const withSubject = { include: { version: withSkill } } as const;

export type StoredTryout = Prisma.TryoutGetPayload<typeof withSubject> & { skillId?: string };

/** Only its maker sees a try, and only while they may read what it may quote. Pass the result to `authorize`. */
export async function findTryout(db: Db, id: string, person: Person): Promise<StoredTryout | null> {
  const tryout = await db.tryout.findFirst({ where: { id, makerId: person.id }, ...withSubject });
  if (!tryout) return null;
  const { version, draftId, hasFiles } = tryout;
  const isHidden = version
    ? hasFiles && (await contentObstacle(db, person, version))
    : !(await findDraft(db, draftId!, person));
  return isHidden ? null : { ...tryout, skillId: version?.skillId };
}

/** Serializes one person's tries, so that their limits hold. */
export function lockTryoutsOf(tx: Db, person: Person): Promise<void> {
  return takeLock(tx, `tryouts of ${person.id}`);
}

export function subjectOf({ version, draftId }: StoredTryout): SubjectReference {
  return version ? { skill: `${version.skillId}@${version.number}` } : { draft: draftId! };
}
