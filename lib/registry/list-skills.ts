import { z } from "zod";

import { Prisma } from "@/lib/infra/database";
import { namespacesWhere } from "@/lib/kernel/access";
import { text } from "@/lib/kernel/inputs";
import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/kernel/paging";

import { findLacks } from "./availability";
import { currentCatalog } from "./catalog";
import { search } from "./search";
import { risk, skillView, standingOf } from "./skill-view";
import { effectiveRisk, manifestOf, statusOf, type StoredVersion } from "./versions";

type Row = Pick<
  StoredVersion,
  "id" | "skillId" | "number" | "name" | "description" | "tags" | "risk" | "state" | "held" | "manifest"
> &
  Pick<
    StoredVersion["skill"],
    | "namespace"
    | "isLive"
    | "currentVersionId"
    | "treatAsHighRisk"
    | "replacementId"
    | "archivedAt"
    | "goneUpstream"
  > & {
    owner: string | null;
    total: number;
  };

export const CATALOG_STATUSES = [
  "live",
  "held",
  "in_review",
  "rejected",
  "yanked",
  "deprecated",
  "gone_upstream",
  "archived",
] as const;

function hasStatus(status: (typeof CATALOG_STATUSES)[number]): Prisma.Sql | undefined {
  if (status === "archived") return undefined;
  if (status === "deprecated") return Prisma.sql`s.replacement_id IS NOT NULL`;
  if (status === "gone_upstream") return Prisma.sql`s.gone_upstream AND s.replacement_id IS NULL`;
  return Prisma.sql`CASE WHEN s.is_live THEN 'live' WHEN v.state = 'ready' THEN 'held' ELSE v.state::text END = ${status}`;
}

export const listSkills = defineQuery({
  name: "skills.list",
  summary: "Search the catalog, by name or by request.",
  route: "GET /skills",
  permission: "skills.read",
  input: z.object({
    q: text(2000).optional(),
    namespace: text(64).optional(),
    tag: text(100).toLowerCase().optional(),
    risk: risk.optional(),
    status: z.enum(CATALOG_STATUSES).optional(),
    ...byOffset,
  }),
  output: pageOf(skillView).extend({ total: z.number() }),
  async handle({ q, namespace, tag, risk, status, limit, cursor }, { db, person }) {
    const namespaces = namespacesWhere(person, "skills.read", namespace);
    const found = q ? search((await currentCatalog()).listed(namespaces), q) : undefined;
    const conditions = [
      Prisma.sql`s.namespace = ANY(${namespaces})`,
      tag ? Prisma.sql`${tag} = ANY(s.tags)` : undefined,
      risk && Prisma.sql`CASE WHEN s.treat_as_high_risk THEN 'high' ELSE v.risk::text END = ${risk}`,
      status && hasStatus(status),
      Prisma.sql`(s.archived_at IS NOT NULL) = ${status === "archived"}`,
    ].filter((condition) => condition !== undefined);

    const rows = await db.$queryRaw<Row[]>`
      SELECT v.id, v.skill_id AS "skillId", v.number, v.name, v.description, s.tags, v.risk, v.state, v.held, v.manifest,
        s.namespace, s.is_live AS "isLive", s.current_version_id AS "currentVersionId",
        s.replacement_id AS "replacementId", s.archived_at AS "archivedAt", s.gone_upstream AS "goneUpstream",
        s.treat_as_high_risk AS "treatAsHighRisk", u.name AS owner, count(*) OVER ()::int AS total
      FROM skills s
      ${found ? Prisma.sql`JOIN unnest(${found}::text[]) WITH ORDINALITY AS found (id, place) ON found.id = s.id` : Prisma.empty}
      JOIN versions v ON v.id = s.current_version_id
      LEFT JOIN users u ON u.id = s.owner_id
      WHERE ${Prisma.join(conditions, " AND ")}
      ORDER BY ${found ? Prisma.sql`found.place` : Prisma.sql`s.id`}
      LIMIT ${limit + 1} OFFSET ${cursor}`;

    const lacks = await findLacks(
      db,
      rows.map((row) => ({ namespace: row.namespace, manifest: manifestOf(row) })),
    );
    const skills = rows.map((row, index) => ({
      ...row,
      unavailable: lacks[index] ?? null,
      ...standingOf(row),
      id: row.skillId,
      version: row.number,
      status: statusOf(row, row),
      risk: effectiveRisk(row, row),
    }));
    return { ...toPage(skills, limit, () => cursor + limit), total: rows[0]?.total ?? 0 };
  },
});
