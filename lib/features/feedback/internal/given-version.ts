import { withCanariesFor } from "@/lib/features/registry/canaries/shared/canary-audience";
import type { FoundVersion } from "@/lib/features/registry/shared/find-version";
import {
  liveObstacle,
  loadObstacle,
  type StoredVersion,
  withSkill,
} from "@/lib/features/registry/shared/versions";
import { type Db, Prisma, queryPlain } from "@/lib/platform/database/database";
import type { Refusal } from "@/lib/platform/errors/errors";

/** An older use is unlikely to be the one that an answer is about. */
const RECENT_USE_MS = 30 * 86_400_000;

/** The version that feedback counts for: the one that the caller named, or else the one that they were given. */
export async function findRatedVersion(
  db: Db,
  personId: string,
  found: FoundVersion,
  isNamed: boolean,
): Promise<StoredVersion | Refusal> {
  const given = isNamed ? found : await findGivenVersion(db, personId, found);
  const version = given ?? found;
  // A yanked version was in use, and feedback may explain what went wrong with it.
  if (version.state !== "ready" && version.state !== "yanked") return loadObstacle(version)!;
  return liveObstacle(version, given !== null) ?? version;
}

/** The version of the person's last use, or of their installed copy, or the canary that they would load now. */
async function findGivenVersion(
  db: Db,
  userId: string,
  current: FoundVersion,
): Promise<StoredVersion | null> {
  const { skillId } = current;
  const since = new Date(Date.now() - RECENT_USE_MS);
  // An agent may report a load of an installed copy without its version.
  const [{ id }] = await queryPlain<[{ id: string | null }]>(
    db,
    Prisma.sql`
    SELECT coalesce(
      (SELECT version_id FROM (
        (SELECT version_id, at, false AS is_run FROM loads
          WHERE skill_id = ${skillId} AND user_id = ${userId} AND at >= ${since} ORDER BY at DESC LIMIT 1)
        UNION ALL
        (SELECT version_id, started_at, true FROM runs
          WHERE skill_id = ${skillId} AND requester_id = ${userId} AND NOT dry_run AND started_at >= ${since} ORDER BY number DESC LIMIT 1)
      ) uses ORDER BY at DESC, is_run DESC LIMIT 1),
      (SELECT version_id FROM installs
        WHERE skill_id = ${skillId} AND user_id = ${userId} AND version_id IS NOT NULL ORDER BY seen_at DESC LIMIT 1)
    ) AS id`,
  );
  if (id && id !== current.id) return db.version.findUniqueOrThrow({ where: { id }, ...withSkill });
  if (id) return current;
  return current.canary
    ? ((await withCanariesFor(db, userId, [current])).find((each) => each !== current) ?? null)
    : null;
}
