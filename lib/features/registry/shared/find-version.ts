import { type Db, Prisma, queryPlain } from "@/lib/platform/database/database";
import { type JsonOf, jsonRow } from "@/lib/platform/database/json-row";

import { isLabel, LIVE_LABELS } from "./skill-id";
import { lockSkills, type StoredVersion, withSkill } from "./versions";

const { sql } = Prisma;

const VERSION = jsonRow("version", "versions", withSkill.omit);
const SKILL = jsonRow("skill", "skills");
const NAMESPACE = jsonRow("namespace", "namespaces");
const CANARY = jsonRow("canary", "canaries");

export interface VersionColumns {
  version: JsonOf<typeof VERSION>;
  skill: JsonOf<typeof SKILL>;
  scope: JsonOf<typeof NAMESPACE>;
}

/** What `versionColumns` selects from. */
export const VERSION_TABLES = sql`
  versions JOIN skills ON skills.id = versions.skill_id JOIN namespaces ON namespaces.name = skills.namespace`;

export function versionColumns(): Prisma.Sql {
  return sql`${VERSION.sql()} AS version, ${SKILL.sql()} AS skill, ${NAMESPACE.sql()} AS scope`;
}

export function readVersion({ version, skill, scope }: VersionColumns): StoredVersion {
  return { ...VERSION.read(version), skill: { ...SKILL.read(skill), scope: NAMESPACE.read(scope) } };
}

/** `unsafeFindVersion`, which also selects `more`: columns over `versions` and `skills`, each after a comma. */
export async function unsafeFindVersionWith<More>(db: Db, reference: string, more: Prisma.Sql) {
  const [skillId = "", selector] = reference.split("@");
  const [row] = await queryPlain<(VersionColumns & { canary: JsonOf<typeof CANARY> | null } & More)[]>(
    db,
    sql`
    SELECT ${versionColumns()}, (SELECT ${CANARY.sql()} FROM canaries WHERE skill_id = skills.id) AS canary ${more}
    FROM ${VERSION_TABLES} WHERE skills.id = ${skillId} AND ${matching(selector)}`,
  );
  if (!row) return null;
  const version = readVersion(row);
  const canary = row.canary && CANARY.read(row.canary);
  return { version: { ...version, canary, namespace: version.skill.namespace }, more: row as More };
}

/** The version that a reference names (`@version`, `@label`, or else the one that the catalog shows), and its skill's canary. */
export async function unsafeFindVersion(db: Db, reference: string) {
  return (await unsafeFindVersionWith(db, reference, Prisma.empty))?.version ?? null;
}

export type FoundVersion = NonNullable<Awaited<ReturnType<typeof unsafeFindVersion>>>;

function matching(selector: string | undefined): Prisma.Sql {
  if (!selector) return sql`versions.id = skills.current_version_id`;
  if (!isLabel(selector)) return sql`versions.number = ${selector.replace(/^v/i, "")}`;
  if (LIVE_LABELS.includes(selector)) return sql`versions.id = skills.current_version_id AND skills.is_live`;
  return selector === "canary"
    ? sql`versions.id = (SELECT version_id FROM canaries WHERE skill_id = skills.id)`
    : sql`versions.id = (SELECT version_id FROM labels WHERE skill_id = skills.id AND name = ${selector})`;
}

/** Locks the skill, then reads the version. Pass the result to `authorize`. */
export async function lockAndFindVersion(tx: Db, skillId: string, number?: string | null) {
  await lockSkills(tx, [skillId]);
  return unsafeFindVersion(tx, number ? `${skillId}@${number}` : skillId);
}
