// Reads every version that a resolution may choose, in two queries and without instructions or files.

import { type Db, Prisma } from "@/lib/platform/database/database";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";

import { isLabel, LIVE_LABELS } from "../../shared/skill-id";
import type { StoredSkill, StoredVersion } from "../../shared/versions";

export interface Member {
  skillId: string;
  /** A version's number or a label. Null follows the live version. */
  pin: string | null;
}

export function parseMember(reference: string): Member {
  const [skillId = "", selector] = reference.split("@");
  if (!selector || LIVE_LABELS.includes(selector)) return { skillId, pin: null };
  return { skillId, pin: isLabel(selector) ? selector : selector.replace(/^v/i, "") };
}

export const referenceOf = ({ skillId, pin }: Member) => (pin ? `${skillId}@${pin}` : skillId);

export type Candidate = Pick<
  StoredVersion,
  "id" | "skillId" | "number" | "digest" | "name" | "description" | "state" | "held" | "requires"
> & {
  skill: Pick<StoredSkill, "id" | "isLive" | "minimumVersion" | "serverOnly" | "replacementId"> & {
    archivedAt: string | null;
  };
};

export interface Candidates {
  /** By skill id: the version that the catalog shows. */
  current: Map<string, Candidate>;
  /** By reference. */
  pinned: Map<string, Candidate>;
}

const COLUMNS = Prisma.sql`
  v.id, v.skill_id AS "skillId", v.number, v.digest, v.name, v.description, v.state, v.held, v.requires,
  json_build_object('id', s.id, 'isLive', s.is_live, 'minimumVersion', s.minimum_version, 'serverOnly', s.server_only,
    'replacementId', s.replacement_id, 'archivedAt', s.archived_at) AS skill`;

/** Leaves out what the person may not see, and never follows a need through it. */
export async function readCandidates(db: Db, person: Person, members: Member[]): Promise<Candidates> {
  const namespaces = namespacesWhere(person, "skills.read");
  const pinned = await readPinned(db, person, members);
  const ids = new Set([
    ...members.map(({ skillId }) => skillId),
    ...[...pinned.values()].flatMap(({ requires }) => requires),
  ]);
  // UNION drops the ids that were reached before, which ends a cycle.
  const current = await db.$queryRaw<Candidate[]>`
    WITH RECURSIVE reached (id) AS (
      SELECT unnest(${[...ids]}::text[])
      UNION
      SELECT unnest(v.requires) FROM reached JOIN skills s USING (id) JOIN versions v ON v.id = s.current_version_id
      WHERE s.namespace = ANY(${namespaces})
    )
    SELECT ${COLUMNS} FROM skills s JOIN versions v ON v.id = s.current_version_id
    WHERE s.id = ANY(ARRAY(SELECT id FROM reached)) AND s.namespace = ANY(${namespaces})`;
  return { current: new Map(current.map((version) => [version.skillId, version])), pinned };
}

async function readPinned(db: Db, person: Person, members: Member[]): Promise<Candidates["pinned"]> {
  const pins = members.filter(({ pin }) => pin);
  if (pins.length === 0) return new Map();
  const rows = await db.$queryRaw<(Candidate & Member)[]>`
    SELECT DISTINCT ON (p.skill_id, p.pin) p.pin, ${COLUMNS}
    FROM unnest(${pins.map(({ skillId }) => skillId)}::text[], ${pins.map(({ pin }) => pin)}::text[]) p (skill_id, pin)
    JOIN skills s ON s.id = p.skill_id AND s.namespace = ANY(${namespacesWhere(person, "skills.read")})
    JOIN versions v ON v.id = coalesce(
      (SELECT id FROM versions WHERE skill_id = s.id AND number = p.pin),
      (SELECT version_id FROM labels WHERE skill_id = s.id AND name = p.pin),
      (SELECT version_id FROM canaries WHERE skill_id = s.id AND p.pin = 'canary'))`;
  return new Map(rows.map((row) => [referenceOf(row), row]));
}
