import type { Finding } from "@/lib/engine/bundle/check/finding";
import { type Db, Prisma } from "@/lib/platform/database/database";

export interface Acceptance {
  reviewer: string;
  reason: string | null;
  acceptedAt: Date;
}

export type Accepted<Found> = Found & { acceptance: Acceptance | null };

/** A skill's acceptances, as `acceptancesSql` selects them. */
export type StoredAcceptances = (Omit<Acceptance, "acceptedAt"> & { fingerprint: string; at: string })[];

export function acceptancesSql(skillId: string | Prisma.Sql): Prisma.Sql {
  return Prisma.sql`to_json(ARRAY(
    SELECT json_build_object('fingerprint', fingerprint, 'reviewer', users.name, 'reason', a.reason, 'at', accepted_at)
    FROM finding_acceptances a JOIN users ON users.id = a.reviewer_id WHERE a.skill_id = ${skillId}))`;
}

/** Adds each finding's acceptance, which a reviewer may have given on any version of the skill. */
export function addAcceptances<Found extends Pick<Finding, "fingerprint">>(
  stored: StoredAcceptances,
  findings: Found[],
): Accepted<Found>[] {
  return findings.map((finding) => {
    const row = stored.find(({ fingerprint }) => fingerprint === finding.fingerprint);
    const acceptance = row && { reviewer: row.reviewer, reason: row.reason, acceptedAt: new Date(row.at) };
    return { ...finding, acceptance: acceptance ?? null };
  });
}

export async function withAcceptances<Found extends Pick<Finding, "fingerprint">>(
  db: Db,
  skillId: string,
  findings: Found[],
): Promise<Accepted<Found>[]> {
  if (!findings.some(({ fingerprint }) => fingerprint)) return addAcceptances([], findings);
  const [{ stored }] = await db.$queryRaw<
    [{ stored: StoredAcceptances }]
  >`SELECT ${acceptancesSql(skillId)} AS stored`;
  return addAcceptances(stored, findings);
}
