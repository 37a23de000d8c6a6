// Who gets a canary. A run gets it at random. A load goes by person, since an agent loads a skill in several calls.

import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";

import { loadObstacle, type StoredVersion, withSkill } from "../../shared/versions";

/** Each canary has a different audience, and raising its percentage only adds people. */
function isInAudience(
  personId: string,
  { versionId, percent }: { versionId: string; percent: number },
): boolean {
  const place = Number.parseInt(sha256(`${versionId} ${personId}`).slice(-8), 16) / 2 ** 32;
  return place * 100 < percent;
}

/** Replaces each live version with its canary, if this person is in that canary's audience. */
export async function withCanariesFor(
  db: Db,
  personId: string,
  live: StoredVersion[],
): Promise<StoredVersion[]> {
  const canaries = await db.canary.findMany({
    where: { skillId: { in: live.map(({ skillId }) => skillId) } },
  });
  const ids = canaries.filter((canary) => isInAudience(personId, canary)).map(({ versionId }) => versionId);
  if (ids.length === 0) return live;
  const versions = await db.version.findMany({ where: { id: { in: ids } }, ...withSkill });
  return live.map(
    (version) => versions.find((each) => each.skillId === version.skillId && !loadObstacle(each)) ?? version,
  );
}

/** The canary version if this run is drawn for it, otherwise null. `fitsLive` checks the run's input against the live version. */
export async function drawCanary(
  db: Db,
  canary: { versionId: string; percent: number } | null,
  personId: string,
  fitsLive: () => Promise<boolean>,
): Promise<StoredVersion | null> {
  if (!canary) return null;
  // People in the audience see the canary's schema, so they may send an input that only the canary accepts.
  const isDrawn =
    Math.random() * 100 < canary.percent || (isInAudience(personId, canary) && !(await fitsLive()));
  return isDrawn ? db.version.findUniqueOrThrow({ where: { id: canary.versionId }, ...withSkill }) : null;
}
