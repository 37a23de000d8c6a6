// Reads past runs oldest first, in batches of bounded size.

import { type Db, Prisma } from "@/lib/platform/database/database";

const BATCH_RUNS = 500;
const BATCH_BYTES = 2_000_000;

export interface PastRunRow {
  id: string;
  number: bigint;
  versionId: string;
  redirectedFrom: string | null;
  requesterId: string;
  tokenId: string | null;
  createdAt: Date;
  input: string;
  isSnippet: boolean;
  /** These are null if the run had no approval. */
  preview: string | null;
  rule: string | null;
  summary: string | null;
  wasDenied: boolean | null;
}

export interface PastRunScope {
  skillIds: string[];
  from: Date;
  to: Date;
  onlyWaiting?: boolean;
}

/** The runs that `recheckRuns` decides again after a save. */
const IS_WAITING = Prisma.sql`EXISTS (
  SELECT FROM approvals WHERE run_id = r.id AND (
    (r.status = 'waiting_approval' AND decision IS NULL AND expires_at > now())
    OR (r.status = 'queued' AND decision = 'approve')))`;

const inScope = ({ skillIds, from, to, onlyWaiting }: PastRunScope) =>
  Prisma.sql`r.skill_id = ANY(${skillIds}) AND r.created_at BETWEEN ${from} AND ${to} AND NOT r.dry_run
    AND ${onlyWaiting ? IS_WAITING : Prisma.sql`true`}`;

export async function countPastRuns(db: Db, scope: PastRunScope) {
  const [counts] = await db.$queryRaw<{ total: number; pruned: number }[]>`
    SELECT count(*)::int AS total, count(pruned_at)::int AS pruned FROM runs r WHERE ${inScope(scope)}`;
  return counts!;
}

/** Leaves out pruned runs. A batch always has at least one run, however large. */
export async function* readPastRuns(db: Db, scope: PastRunScope): AsyncGenerator<PastRunRow[]> {
  let after = -1n;
  while (true) {
    const rows = await db.$queryRaw<PastRunRow[]>`
      SELECT id, number, version_id AS "versionId", requester_id AS "requesterId", token_id AS "tokenId",
        redirected_from AS "redirectedFrom", created_at AS "createdAt", input, is_snippet AS "isSnippet",
        preview, rule, summary, was_denied AS "wasDenied"
      FROM (
        SELECT r.*, a.*,
          sum(octet_length(r.input) + coalesce(octet_length(a.preview), 0))
            OVER (ORDER BY r.number ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
        FROM (
          SELECT id, number, version_id, requester_id, token_id, redirected_from, created_at, input, is_snippet FROM runs r
          WHERE ${inScope(scope)} AND pruned_at IS NULL AND number > ${after} ORDER BY number LIMIT ${BATCH_RUNS}
        ) r LEFT JOIN LATERAL (
          SELECT preview, rule, summary, decision = 'reject' AND decider_id IS NULL AS was_denied
          FROM approvals WHERE run_id = r.id LIMIT 1
        ) a ON true
      ) batch WHERE coalesce(bytes_before, 0) < ${BATCH_BYTES} ORDER BY number`;
    if (rows.length === 0) return;
    yield rows;
    after = rows.at(-1)!.number;
  }
}
