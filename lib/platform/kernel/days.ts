// Calendar days, which every process counts in the instance's one time zone.

import { z } from "zod";

import { database, type Db, Prisma, queryPlain } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { invalidInput } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { LIMITS } from "@/lib/platform/limits";
import { log } from "@/lib/platform/log";
import { type Message, msg } from "@/lib/platform/messages/message";

import { number } from "./inputs";

const TIME_ZONE_KEY = "time zone";
export const DAY_MS = 86_400_000;

export const day = z.iso
  .date(issue(msg("field_not_day", "Must be a date, such as 2027-01-31.")))
  .refine(
    (written) => written.startsWith("2"),
    issue(msg("day_out_of_range", "The year must be from 2000 to 2999.")),
  );

export const periodInput = {
  days: number.int().min(1).max(LIMITS.periodDays).default(30).describe("How many, where `from` is left out"),
  from: day.optional(),
  to: day.optional().describe("The last day. Today by default"),
};

export const periodView = z.object({ from: z.string(), to: z.string(), timeZone: z.string() });

/** Includes both its first and its last day. */
export type Period = z.output<typeof periodView>;

export type Span = { gte: Date; lt: Date };

export function processTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Stores the server's time zone as the instance's, so that a worker in another zone counts the same days. */
export async function saveInstanceTimeZone(): Promise<void> {
  const db = database();
  // Node and Postgres don't always call a zone by the same name.
  const names = [process.env.TZ ?? "", processTimeZone()];
  const [known] = await db.$queryRaw<{ name: string }[]>`
    SELECT name FROM pg_timezone_names WHERE name = ANY(${names}) LIMIT 1`;
  if (!known)
    log.warn(
      "Postgres doesn't know this server's time zone, so days are in UTC. Set TZ to one such as Asia/Shanghai.",
    );
  await saveInstanceValue(db, TIME_ZONE_KEY, known?.name ?? "UTC");
}

export async function today(db: Db): Promise<{ day: string; timeZone: string }> {
  const [now] = await queryPlain<[{ day: string; timeZone: string }]>(
    db,
    Prisma.sql`
    SELECT to_char(now() AT TIME ZONE zone, 'YYYY-MM-DD') AS day, zone AS "timeZone"
    FROM coalesce((SELECT value FROM instance_facts WHERE name = ${TIME_ZONE_KEY}), 'UTC') AS zone`,
  );
  return now;
}

export function addDays(to: string, days: number): string {
  return new Date(Date.parse(to) + days * DAY_MS).toISOString().slice(0, 10);
}

export async function periodOf(db: Db, asked: { days: number; from?: string; to?: string }): Promise<Period> {
  const now = await today(db);
  const { to = now.day, from = addDays(to, 1 - asked.days) } = asked;
  const refuse = (message: Message) => invalidInput([{ field: "from", message }]);
  if (from > to)
    throw refuse(msg("period_reversed", "The start date must not be after the end date, {to}.", { to }));
  if (from <= addDays(to, -LIMITS.periodDays))
    throw refuse(
      msg("period_too_long", "The period must be at most {max} days.", { max: LIMITS.periodDays }),
    );
  return { from, to, timeZone: now.timeZone };
}

export function daysOf({ from, to }: Period): string[] {
  return Array.from({ length: (Date.parse(to) - Date.parse(from)) / DAY_MS + 1 }, (_, n) => addDays(from, n));
}

/** From the first day's start to the last one's end, as a filter on a time. */
export async function spanOf(db: Db, { from, to, timeZone }: Period): Promise<Span> {
  const [span] = await db.$queryRaw<[Span]>`
    SELECT ${from}::timestamp AT TIME ZONE ${timeZone} AS gte, ${addDays(to, 1)}::timestamp AT TIME ZONE ${timeZone} AS lt`;
  return span;
}
