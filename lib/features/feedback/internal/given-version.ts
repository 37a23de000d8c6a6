import { withCanariesFor } from "@/lib/features/registry/canaries/shared/canary-audience";
import {
  liveObstacle,
  loadObstacle,
  type StoredVersion,
  withSkill,
} from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import type { Refusal } from "@/lib/platform/errors/errors";

/** An older use is unlikely to be the one that an answer is about. */
const RECENT_USE_MS = 30 * 86_400_000;

/** The version that feedback counts for: the one that the caller named, or else the one that they were given. */
export async function findRatedVersion(
  db: Db,
  personId: string,
  found: StoredVersion,
  isNamed: boolean,
): Promise<StoredVersion | Refusal> {
  const version = isNamed ? found : await findGivenVersion(db, personId, found);
  // A yanked version was in use, and feedback may explain what went wrong with it.
  if (version.state !== "ready" && version.state !== "yanked") return loadObstacle(version)!;
  return liveObstacle(version, isNamed || version !== found) ?? version;
}

/** The version of the person's last use, or of their installed copy, or the one that they would load now. */
async function findGivenVersion(db: Db, userId: string, current: StoredVersion): Promise<StoredVersion> {
  const { skillId } = current;
  const recently = { gte: new Date(Date.now() - RECENT_USE_MS) };
  const [load, run] = await Promise.all([
    db.load.findFirst({ where: { skillId, userId, at: recently }, orderBy: { at: "desc" } }),
    db.run.findFirst({
      where: { skillId, requesterId: userId, dryRun: false, startedAt: recently },
      select: { versionId: true, startedAt: true },
      orderBy: { number: "desc" },
    }),
  ]);
  const lastUse = load && (!run || load.at > run.startedAt!) ? load : run;
  // An agent may report a load of an installed copy without its version.
  const id =
    lastUse?.versionId ??
    (
      await db.install.findFirst({
        where: { skillId, userId, versionId: { not: null } },
        orderBy: { seenAt: "desc" },
      })
    )?.versionId;
  if (id) return db.version.findUniqueOrThrow({ where: { id }, ...withSkill });
  return (await withCanariesFor(db, userId, [current]))[0]!;
}
