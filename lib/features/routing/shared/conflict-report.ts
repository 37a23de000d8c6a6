// Reads the conflict report, which a worker keeps: see jobs/update-conflicts.ts. A pair's score depends only on the
// namespaces of its two skills, so one report serves every reader.

import { type Db, Prisma } from "@/lib/platform/database/database";

import { currentEmbedder } from "./embedder";

const { sql } = Prisma;

export const DEFAULT_MIN_SCORE = 0.5;

export interface Conflict {
  /** The lower id first. */
  skills: [string, string];
  score: number;
  isByMeaning: boolean;
  /** The skills in the pair whose description excludes the other's purpose. */
  toldApartBy: string[];
}

export interface ConflictFilter {
  /** Both skills must be in these. */
  namespaces: string[];
  minScore?: number;
  /** Left out, both kinds are found. */
  dismissed?: boolean;
  /** Either skill must be among these. */
  involving?: string[];
  /** Both skills must be among these. */
  among?: string[];
}

const DISMISSED = sql`
  SELECT a.id, b.id FROM dismissals JOIN skills a ON a.current_version_id = first_version_id
  JOIN skills b ON b.current_version_id = second_version_id`;

/** Most readers see every namespace. Postgres then has no ids to split, and can work from the index of scores. */
const seesAll = (namespaces: string[]) =>
  sql`NOT EXISTS (SELECT FROM namespaces WHERE name <> ALL(${namespaces}))`;

function matching({ namespaces, minScore = 0, dismissed, involving, among }: ConflictFilter) {
  return sql`score >= ${minScore}
    AND (${seesAll(namespaces)}
      OR split_part(first_id, '/', 1) = ANY(${namespaces}) AND split_part(second_id, '/', 1) = ANY(${namespaces}))
    AND ${dismissed === undefined ? sql`true` : sql`(first_id, second_id) ${dismissed ? sql`IN` : sql`NOT IN`} (${DISMISSED})`}
    AND ${among ? sql`first_id = ANY(${among}) AND second_id = ANY(${among})` : sql`true`}
    AND ${involving ? sql`(first_id = ANY(${involving}) OR second_id = ANY(${involving}))` : sql`true`}`;
}

const WORST_FIRST = sql`ORDER BY score DESC, first_id COLLATE "C", second_id COLLATE "C"`;

/** Worst first. */
export function findConflicts(
  db: Db,
  filter: ConflictFilter,
  limit: number | null = null,
  offset = 0,
): Promise<Conflict[]> {
  return db.$queryRaw`
    SELECT ARRAY[first_id, second_id] AS skills, score, is_by_meaning AS "isByMeaning", told_apart_by AS "toldApartBy"
    FROM conflicts WHERE ${matching(filter)} ${WORST_FIRST} LIMIT ${limit} OFFSET ${offset}`;
}

/** Like `findConflicts`, for thousands of pairs, which are far quicker to read as one text than as rows. */
export async function findPairs(db: Db, filter: ConflictFilter, limit: number): Promise<[string, string][]> {
  const [{ pairs }] = await db.$queryRaw<[{ pairs: string }]>`
    SELECT array_to_string(ARRAY(
      SELECT first_id || ' ' || second_id FROM (
        SELECT first_id, second_id FROM conflicts WHERE ${matching(filter)} ${WORST_FIRST} LIMIT ${limit}
      ) worst
    ), ',') AS pairs`;
  return pairs ? pairs.split(",").map((pair) => pair.split(" ") as [string, string]) : [];
}

export async function findScores(db: Db, filter: ConflictFilter) {
  const [{ pairs }] = await db.$queryRaw<[{ pairs: string }]>`
    SELECT to_json(ARRAY(SELECT json_build_array(first_id, second_id, score) FROM conflicts WHERE ${matching(filter)}))::text AS pairs`;
  return JSON.parse(pairs) as [first: string, second: string, score: number][];
}

export async function countConflicts(
  db: Db,
  filter: Required<Pick<ConflictFilter, "namespaces" | "minScore" | "dismissed">>,
): Promise<number> {
  const { namespaces, minScore } = filter;
  const count = (condition: Prisma.Sql) => sql`(SELECT count(*)::int FROM conflicts WHERE ${condition})`;
  const [{ all, dismissed }] = await db.$queryRaw<[{ all: number; dismissed: number }]>`
    SELECT ${count(matching({ ...filter, dismissed: true }))} AS dismissed,
      CASE WHEN ${seesAll(namespaces)} THEN ${count(sql`score >= ${minScore}`)}
        ELSE ${count(matching({ namespaces, minScore }))} END AS all`;
  return filter.dismissed ? dismissed : all - dismissed;
}

/** How many skills in these namespaces or, given null, in all have changed since the report looked at them. */
export async function countUncovered(db: Db, namespaces: string[] | null): Promise<number> {
  const embedder = await currentEmbedder();
  const model = embedder?.isInstalled ? embedder.key : "";
  const [{ total }] = await db.$queryRaw<[{ total: number }]>`
    SELECT count(*)::int AS total FROM skills s LEFT JOIN compared_skills c ON c.skill_id = s.id
    WHERE s.current_version_id IS NOT NULL AND ${namespaces ? sql`s.namespace = ANY(${namespaces})` : sql`true`}
      AND (c.stamp IS DISTINCT FROM s.changed_in OR c.model <> ${model}
        OR (c.awaited_vector IS NOT NULL AND EXISTS (SELECT FROM embeddings e WHERE e.model = c.model AND e.key = c.awaited_vector)))`;
  return total;
}
