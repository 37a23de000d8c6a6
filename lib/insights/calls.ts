import { z } from "zod";

import { Prisma } from "@/lib/infra/database";
import { namespacesWhere } from "@/lib/kernel/access";
import type { Person } from "@/lib/kernel/actor";
import { number, text } from "@/lib/kernel/inputs";
import { CALLED } from "@/lib/runs/status";

export const period = { days: number.int().min(1).max(366).default(30), namespace: text(64).optional() };

export const figures = z.object({
  calls: z.number(),
  succeeded: z.number(),
  /** From 0 to 1; null with no calls. */
  successRate: z.number().nullable(),
  /** Of the time from a worker taking a run to its end; null with no calls. */
  p50Ms: z.number().nullable(),
  p95Ms: z.number().nullable(),
});

export type Figures = z.output<typeof figures>;

/** Days follow the server's time zone. */
export function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** A lost run ends when it is found, which says nothing of the skill's speed. */
export const TIME_TAKEN = Prisma.sql`CASE WHEN status <> 'lost' THEN extract(epoch FROM finished_at - started_at)::float * 1000 END`;

interface Selection {
  days: number;
  namespace?: string;
  skills?: string[];
}

/**
 * SQL for four tables: `days`, the last so many calendar days including today; `visible`, the skills selected;
 * `calls`, their real runs that ended on those days; and `loaded`, their loads by day.
 */
export function withCalls(person: Person, { days, namespace, skills }: Selection): Prisma.Sql {
  const zone = timeZone();
  return Prisma.sql`
    WITH days AS (
      SELECT (now() AT TIME ZONE ${zone})::date - ago AS day FROM generate_series(0, ${days}::int - 1) AS ago
    ), visible AS (
      SELECT id FROM skills
      WHERE namespace = ANY(${namespacesWhere(person, "skills.read", namespace)})
        ${skills ? Prisma.sql`AND id = ANY(${skills})` : Prisma.empty}
    ), calls AS (
      SELECT skill_id, status, (finished_at AT TIME ZONE ${zone})::date AS day,
        ${TIME_TAKEN} AS ms
      FROM runs
      WHERE skill_id IN (SELECT id FROM visible) AND NOT dry_run AND status::text = ANY(${CALLED})
        AND finished_at >= (SELECT min(day)::timestamp AT TIME ZONE ${zone} FROM days)
    ), loaded AS (
      SELECT skill_id, (at AT TIME ZONE ${zone})::date AS day, count(*)::int AS loads FROM loads
      WHERE skill_id IN (SELECT id FROM visible) AND at >= (SELECT min(day)::timestamp AT TIME ZONE ${zone} FROM days)
      GROUP BY 1, 2
    )`;
}

/** The columns of `figures`, over a group of `calls`. */
export const FIGURES = Prisma.sql`
  count(status)::int AS calls,
  count(*) FILTER (WHERE status = 'succeeded')::int AS succeeded,
  avg((status = 'succeeded')::int)::float AS "successRate",
  round(percentile_cont(0.5) WITHIN GROUP (ORDER BY ms)) AS "p50Ms",
  round(percentile_cont(0.95) WITHIN GROUP (ORDER BY ms)) AS "p95Ms"`;
