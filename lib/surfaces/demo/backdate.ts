import { database } from "@/lib/platform/database/database";
import { DAY_MS } from "@/lib/platform/kernel/days";

/** These columns can't be updated after the insert, so their defaults are backdated. */
const TIMESTAMP_COLUMNS = [
  ["versions", "published_at"],
  ["audit_events", "at"],
  ["notifications", "created_at"],
];

/** The audit log is ordered by id and the past is written out of order, so each day has its own range of ids. */
export function firstEventId(days: number): number {
  return (100 - days) * 1000;
}

async function numberEventsFrom(id: number): Promise<void> {
  await database().$executeRaw`SELECT setval('audit_events_id_seq', ${id})`;
}

/** Runs real operations and records them as done some days ago. Nothing else may write meanwhile. */
export async function runBackdated<Result>(days: number, work: () => Promise<Result>): Promise<Result> {
  const db = database();
  const setTimestampDefaults = async (time: string) => {
    for (const [table, column] of TIMESTAMP_COLUMNS)
      await db.$executeRawUnsafe(`ALTER TABLE ${table} ALTER ${column} SET DEFAULT ${time}`);
  };
  const began = { gte: new Date() };
  const then = new Date(Date.now() - days * DAY_MS);

  await setTimestampDefaults(`clock_timestamp() - interval '${days * 24} hours'`);
  await numberEventsFrom(firstEventId(days));
  const result = await work();
  await numberEventsFrom(firstEventId(0));
  await setTimestampDefaults("clock_timestamp()");

  await db.$executeRaw`UPDATE versions SET released_at = published_at WHERE released_at >= ${began.gte}`;
  await db.skill.updateMany({ where: { wordedAt: began }, data: { wordedAt: then } });
  await db.canary.updateMany({ where: { startedAt: began }, data: { startedAt: then } });
  await db.collection.updateMany({ where: { updatedAt: began }, data: { updatedAt: then } });
  await db.feedback.updateMany({ where: { at: began }, data: { at: then } });
  await db.apiToken.updateMany({ where: { createdAt: began }, data: { createdAt: then } });
  await db.user.updateMany({ where: { createdAt: began }, data: { createdAt: then } });
  return result;
}
