// Adds new events to the daily metrics. A job does this regularly, and each reader does it first, so metrics never lag.

import { database, takeLock, Prisma, type Db } from "@/lib/platform/database/database";
import { today } from "@/lib/platform/kernel/days";

import { EVENT_COLUMNS, EVENTS } from "./events";

const BATCH_SIZE = 20_000;

export async function countUsage(): Promise<void> {
  const last = await lastUncountedId(database());
  if (last !== null) while (await database().$transaction((tx) => countBatch(tx, last)));
}

export async function lastUncountedId(db: Db): Promise<bigint | null> {
  const [{ id }] = await db.$queryRaw<[{ id: bigint | null }]>`SELECT max(id) AS id FROM uncounted`;
  return id;
}

/** The type of a bit string that has one bit for each user. */
async function userBitmapType(db: Db): Promise<Prisma.Sql> {
  const { _max } = await db.user.aggregate({ _max: { number: true } });
  return Prisma.raw(`bit(${(_max.number ?? 0) + 1})`);
}

/** Returns whether more events up to `last` may remain. */
export async function countBatch(tx: Db, last: bigint): Promise<boolean> {
  await takeLock(tx, "daily figures");
  const [{ timeZone }, bits] = [await today(tx), await userBitmapType(tx)];
  const [{ taken }] = await tx.$queryRaw<[{ taken: number }]>`
    WITH taken AS (
      DELETE FROM uncounted WHERE id = ANY(ARRAY(SELECT id FROM uncounted WHERE id <= ${last} ORDER BY id LIMIT ${BATCH_SIZE}))
      RETURNING *
    ), events (${EVENT_COLUMNS}) AS (
      ${EVENTS}
    ), tallies AS (
      SELECT (at AT TIME ZONE ${timeZone})::date AS day, skill_id, version_id, user_id, client, in_total, measure, sum(weight) AS count
      FROM events, unnest(measures) measure WHERE measure IS NOT NULL
      GROUP BY 1, 2, 3, 4, 5, 6, 7
    ), measured AS (
      SELECT facet, scope.skill_id, day, key, split_part(tallies.skill_id, '/', 1) AS namespace, measure, sum(count) AS count,
        bit_or(B'1'::${bits} >> users.number) FILTER (WHERE measure IN ('calls', 'loads')) AS people
      FROM tallies JOIN users ON users.id = user_id LEFT JOIN versions ON versions.id = version_id,
        LATERAL (VALUES (tallies.skill_id), (CASE WHEN in_total THEN '' END)) scope (skill_id),
        LATERAL (VALUES
          ('all'::"Facet", ''), ('person', user_id), ('client', client), ('version', nullif(scope.skill_id, '') || '@' || versions.number)
        ) facets (facet, key)
      WHERE scope.skill_id IS NOT NULL AND key IS NOT NULL
      GROUP BY 1, 2, 3, 4, 5, 6
    ), added AS (
      INSERT INTO daily_figures AS stored (facet, skill_id, day, key, namespace, counts, people)
      SELECT facet, skill_id, day, key, namespace, jsonb_object_agg(measure, count), coalesce(bit_or(people), B'')
      FROM measured GROUP BY 1, 2, 3, 4, 5
      ON CONFLICT (facet, skill_id, day, key, namespace) DO UPDATE SET
        people = stored.people::${bits} | excluded.people::${bits},
        counts = stored.counts || (
          SELECT jsonb_object_agg(more.key, more.value::bigint + coalesce((stored.counts -> more.key)::bigint, 0))
          FROM jsonb_each(excluded.counts) more
        )
    )
    SELECT count(*)::int AS taken FROM taken`;
  return taken === BATCH_SIZE;
}
