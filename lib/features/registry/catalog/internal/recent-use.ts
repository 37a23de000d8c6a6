import type { Db } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";

/** How many of a person's latest runs are read, and as many loads. A busy service account has millions. */
const LATEST = 10_000;

/**
 * When the person last ran or loaded each skill, latest first. A chain's steps, fallbacks and scheduled runs are left
 * out, since the person didn't choose them at that time.
 */
export async function findRecentUse(db: Db, person: Person): Promise<Map<string, Date>> {
  const used = await db.$queryRaw<{ id: string; at: Date }[]>`
    SELECT skill_id AS id, max(at) AS at FROM (
      (SELECT skill_id, created_at AS at FROM runs
        WHERE requester_id = ${person.id} AND trigger = 'request'
          AND split_part(skill_id, '/', 1) = ANY(${namespacesWhere(person, "runs.readOwn")})
        ORDER BY number DESC LIMIT ${LATEST})
      UNION ALL
      (SELECT skill_id, at FROM loads
        WHERE user_id = ${person.id} AND split_part(skill_id, '/', 1) = ANY(${namespacesWhere(person, "skills.read")})
        ORDER BY at DESC LIMIT ${LATEST})
    ) uses GROUP BY 1 ORDER BY 2 DESC, 1`;
  return new Map(used.map(({ id, at }) => [id, at]));
}
