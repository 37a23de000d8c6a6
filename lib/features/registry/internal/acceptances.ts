import type { Finding } from "@/lib/engine/bundle/check/finding";
import type { Db } from "@/lib/platform/database/database";

export interface Acceptance {
  reviewer: string;
  reason: string | null;
  acceptedAt: Date;
}

export type Accepted<Found> = Found & { acceptance: Acceptance | null };

/** Adds each finding's acceptance, which a reviewer may have given on any version of the skill. */
export async function withAcceptances<Found extends Pick<Finding, "fingerprint">>(
  db: Db,
  skillId: string,
  findings: Found[],
): Promise<Accepted<Found>[]> {
  const fingerprints = findings.flatMap(({ fingerprint }) => fingerprint ?? []);
  const rows =
    fingerprints.length > 0
      ? await db.findingAcceptance.findMany({
          where: { skillId, fingerprint: { in: fingerprints } },
          include: { reviewer: { select: { name: true } } },
        })
      : [];
  return findings.map((finding) => {
    const row = rows.find(({ fingerprint }) => fingerprint === finding.fingerprint);
    const acceptance = row && { reviewer: row.reviewer.name, reason: row.reason, acceptedAt: row.acceptedAt };
    return { ...finding, acceptance: acceptance ?? null };
  });
}
