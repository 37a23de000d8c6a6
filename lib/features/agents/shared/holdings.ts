// Who holds which version. A client reports everything in one place, such as a skills folder on one machine.

import { z } from "zod";

import { canSeeSkill, skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { type StoredVersion, withSkill } from "@/lib/features/registry/shared/versions";
import { type Db, takeLock } from "@/lib/platform/database/database";
import { issue } from "@/lib/platform/errors/zod-errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { text } from "@/lib/platform/kernel/inputs";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

/** A place that has not reported for this long is taken to be gone. */
export const HOLDING_DAYS = 90;

export const staleBefore = () => new Date(Date.now() - HOLDING_DAYS * 86_400_000);

/** Only a hash or a random id fits, so that no path or host name is stored. */
const place = z
  .string()
  .regex(/^[0-9a-f]{16,64}$/, issue(msg("place_invalid", "Must be 16 to 64 lower-case hexadecimal digits.")))
  .meta({ examples: ["0123456789abcdef"] })
  .describe("An opaque id that stays the same for one folder on one machine");

export const heldCopy = z.object({
  skill: skillId,
  version: versionNumber,
  digest: text(100).optional().describe("A copy whose digest is not this server's is left out"),
});

export const holdingsReport = z.object({
  place,
  client: text(50).min(1).toLowerCase().default("api"),
  skills: z.array(heldCopy).max(LIMITS.installedSkills),
});

type HeldCopy = z.output<typeof heldCopy>;

/** The version of each copy, in order. Null if the person can't see it, or its digest is not this server's. */
export async function findHeldVersions(
  db: Db,
  person: Person,
  copies: HeldCopy[],
): Promise<(StoredVersion | null)[]> {
  const visible = copies.filter(({ skill }) => canSeeSkill(person, skill));
  if (visible.length === 0) return copies.map(() => null);
  const ids = await db.$queryRaw<{ id: string }[]>`
    SELECT id FROM versions WHERE (skill_id, number) IN (
      SELECT * FROM unnest(${visible.map(({ skill }) => skill)}::text[], ${visible.map(({ version }) => version)}::text[]))`;
  const versions = await db.version.findMany({
    where: { id: { in: ids.map(({ id }) => id) } },
    ...withSkill,
  });
  const byReference = new Map(versions.map((each) => [`${each.skillId}@${each.number}`, each]));
  return copies.map(({ skill, version, digest }) => {
    const found = byReference.get(`${skill}@${version}`);
    return found && (digest === undefined || digest === found.digest) ? found : null;
  });
}

/** Replaces a place's last report, and returns `findHeldVersions`. A place holds one version of a skill: the last listed. */
export async function recordHoldings(
  tx: Db,
  person: Person,
  { place, client, skills }: z.output<typeof holdingsReport>,
): Promise<(StoredVersion | null)[]> {
  const versions = await findHeldVersions(tx, person, skills);
  const held = new Map(versions.flatMap((each) => (each ? [[each.skillId, each.id] as const] : [])));
  // A token that is limited to some namespaces must not erase what the person's other tokens reported.
  const hidden = skills.map(({ skill }) => skill).filter((skill) => !canSeeSkill(person, skill));
  const ids = [...held.keys()];
  await takeLock(tx, `installs ${person.id}`);
  await tx.$executeRaw`
    WITH gone AS (
      DELETE FROM installs WHERE user_id = ${person.id} AND (
        place = ${place} AND skill_id <> ALL(${[...ids, ...hidden]}::text[]) OR place = '' AND skill_id = ANY(${ids}::text[])))
    INSERT INTO installs (user_id, place, client, skill_id, version_id)
    SELECT ${person.id}, ${place}, ${client}, * FROM unnest(${ids}::text[], ${[...held.values()]}::text[])
    ON CONFLICT (user_id, place, skill_id)
    DO UPDATE SET version_id = excluded.version_id, client = excluded.client, seen_at = now()`;
  return versions;
}
