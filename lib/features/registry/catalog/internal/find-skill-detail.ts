import { type Db, Prisma } from "@/lib/platform/database/database";
import { type JsonOf, jsonRow } from "@/lib/platform/database/json-row";

import { acceptancesSql, type StoredAcceptances } from "../../internal/acceptances";
import { unsafeFindVersionWith } from "../../shared/find-version";

const { sql } = Prisma;

const LISTED = jsonRow("version", "listed", {
  instructions: true,
  manifest: true,
  findings: true,
  goldenCases: true,
  description: true,
  triggers: true,
});

interface Details {
  instructions: string;
  findings: string;
  owner: string | null;
  replacement: { id: string; namespace: string } | null;
  files: { path: string; size: number; executable: boolean }[];
  acceptances: StoredAcceptances;
  versions: {
    row: JsonOf<typeof LISTED>;
    labels: string[];
    publisher: string | null;
    proposer: string | null;
    reviewer: string | null;
  }[];
}

const nameOf = (userId: string) => Prisma.raw(`(SELECT name FROM users WHERE id = ${userId})`);

const detailColumns = () => sql`,
  versions.instructions, versions.findings, ${nameOf("skills.owner_id")} AS owner,
  (SELECT json_build_object('id', id, 'namespace', namespace) FROM skills other WHERE id = skills.replacement_id) AS replacement,
  to_json(ARRAY(
    SELECT json_build_object('path', path, 'size', size, 'executable', executable)
    FROM version_files WHERE version_id = versions.id ORDER BY path
  )) AS files,
  ${acceptancesSql(sql`skills.id`)} AS acceptances,
  to_json(ARRAY(
    SELECT json_build_object(
      'row', ${LISTED.sql()},
      'labels', ARRAY(SELECT name FROM labels WHERE skill_id = skills.id AND version_id = listed.id),
      'publisher', ${nameOf("listed.publisher_id")},
      'reviewer', ${nameOf("listed.reviewer_id")},
      'proposer', (SELECT ${nameOf("author_id")} FROM drafts JOIN proposals ON draft_id = drafts.id
        WHERE published_version_id = listed.id LIMIT 1))
    FROM versions listed WHERE listed.skill_id = skills.id
  )) AS versions`;

/** A version with all that its page shows, in one statement. */
export async function unsafeFindSkillDetail(db: Db, reference: string) {
  const found = await unsafeFindVersionWith<Details>(db, reference, detailColumns());
  if (!found) return null;
  const { instructions, findings, owner, replacement, files, acceptances, versions } = found.more;
  return {
    ...found.version,
    instructions,
    findings,
    owner,
    replacement,
    files,
    acceptances,
    versions: versions.map(({ row, ...names }) => ({ ...LISTED.read(row), ...names })),
  };
}
