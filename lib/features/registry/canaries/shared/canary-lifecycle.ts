// How a canary starts and ends. Lock the skill before changing its canary.

import { compareVersions } from "@/lib/engine/bundle/naming/version-number";
import type { Db } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { actorName, notifyOfChange } from "../../internal/notify-of-change";
import { skillPageUrl } from "../../shared/skill-page";
import type { StoredSkill } from "../../shared/versions";

export function findCanary(db: Db, skillId: string) {
  const version = { select: { number: true, publisherId: true } };
  return db.canary.findUnique({ where: { skillId }, include: { version } });
}

/** Sets the canary that goes with a release. Changing only the percentage keeps the canary's metrics. */
export async function setCanary(
  tx: Db,
  actor: Actor,
  { skill, id: liveId }: { skill: StoredSkill; id: string },
  next: { versionId: string; percent: number } | null,
): Promise<void> {
  const skillId = skill.id;
  const previous = await findCanary(tx, skillId);
  if (previous?.versionId === liveId) await endCanary(tx, skillId);
  else if (previous && previous.versionId !== next?.versionId)
    await rollBackCanary(tx, actor, skill, previous);
  if (next) await tx.canary.upsert({ where: { skillId }, create: { skillId, ...next }, update: next });
}

/** Ends a canary that was not promoted, and notifies its publisher and the skill's owner. */
export async function rollBackCanary(
  tx: Db,
  actor: Actor,
  skill: StoredSkill,
  { version }: { version: { number: string; publisherId: string | null } },
  reason?: string,
): Promise<void> {
  await endCanary(tx, skill.id);
  await notifyOfChange(tx, actor, skill, {
    kind: "canary_rolled_back",
    title: msg("canary_rolled_back", "{actor} rolled back canary {version}", {
      actor: actorName(actor),
      version: `${skill.id}@${version.number}`,
    }),
    reason,
    publisherId: version.publisherId,
    link: skillPageUrl(skill.id, "versions"),
  });
}

/** Call this when a version goes live: a canary older than that version is no longer worth testing. */
export async function endOlderCanary(tx: Db, skillId: string, live: string): Promise<void> {
  const canary = await findCanary(tx, skillId);
  if (canary && compareVersions(canary.version.number, live) < 0) await endCanary(tx, skillId);
}

export async function endCanary(tx: Db, skillId: string): Promise<void> {
  await tx.canary.deleteMany({ where: { skillId } });
}
