import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { type StoredVersion, withSkill } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";

/**
 * The version that the next one should build on: the last published that is live, held or in review. Held versions from
 * before `heldSince` are passed over.
 */
export async function unsafeFindHead(db: Db, skillId: string, heldSince = new Date(0)) {
  const version = await db.version.findFirst({
    where: {
      skillId,
      OR: [
        { currentOf: { id: skillId } },
        { state: "in_review" },
        { state: "ready", held: true, publishedAt: { gte: heldSince } },
      ],
    },
    orderBy: { publishedAt: "desc" },
    ...withSkill,
  });
  return version && { ...version, namespace: version.skill.namespace };
}

/** The version that a draft must be merged with before it is published. Null if it is up to date. */
export async function findOvertakingVersion(
  db: Db,
  { baseVersion: base, createdAt }: { baseVersion: StoredVersion | null; createdAt: Date },
): Promise<StoredVersion | null> {
  const head = base && (await unsafeFindHead(db, base.skillId, base.held ? undefined : createdAt));
  if (!head || head.id === base.id) return null;
  // The draft may be what puts a rejected version right, so it keeps that version's changes.
  return base.state === "rejected" && head.publishedAt < base.publishedAt ? null : head;
}

/** A held version that is newer than the draft's base. The draft can be published without its changes. */
export async function findOmittedVersion(
  db: Db,
  { baseVersion: base }: { baseVersion: StoredVersion | null },
): Promise<StoredVersion | null> {
  const head = base && (await unsafeFindHead(db, base.skillId));
  return head?.held && head.publishedAt > base!.publishedAt ? head : null;
}

/**
 * The live version, if the draft builds on a later one that has not been released. Publishing the draft would release
 * that version's changes too.
 */
export async function unsafeFindLiveBeforeBase(
  db: Db,
  { baseVersion: base }: { baseVersion: StoredVersion | null },
): Promise<StoredVersion | null> {
  const live = base && !base.releasedAt ? await unsafeFindVersion(db, `${base.skillId}@live`) : null;
  return live && live.publishedAt < base!.publishedAt ? live : null;
}

/** Whether the draft has the changes of a version that someone has kept from going live. */
export function isBaseHeld({ baseVersion: base }: { baseVersion: StoredVersion | null }): boolean {
  return base?.held ?? false;
}
