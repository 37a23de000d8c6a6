import { z } from "zod";

import { findLapses } from "@/lib/features/approvals/standing/shared/lapses";
import { runStatus } from "@/lib/features/runs/shared/run-view";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { personView } from "@/lib/platform/kernel/inputs";
import { messageView } from "@/lib/platform/messages/message-view";
import { readMessage } from "@/lib/platform/messages/stored";

import { cronInWords } from "./describe-cron";
import { findSchedule, type StoredSchedule } from "./stored-schedule";
import { nextTimes } from "./timing";

export const SHOWN_TIMES = 5;

export const scheduleView = z.object({
  id: z.string(),
  name: z.string(),
  /** The skill's id, with a version or label if the schedule names one. */
  skill: z.string(),
  cron: z.string(),
  timeZone: z.string(),
  inWords: cronInWords,
  status: z.enum(["active", "paused", "stopped"]),
  /** Why the schedule was stopped, or why its last run was missed. */
  problem: messageView.nullable(),
  /** Who paused the schedule, and why. */
  pause: z.object({ by: z.string(), reason: z.string().nullable() }).nullable(),
  nextTimes: z.array(z.date()),
  owner: personView,
  token: z.string().nullable(),
  needsApproval: z.boolean(),
  standingApproval: z
    .object({
      id: z.string(),
      approver: personView,
      /** The others who gave it, where a policy asks for several people. */
      coApprovers: z.array(personView),
      cap: z.number(),
      used: z.number(),
      endsAt: z.date(),
      /** Why the standing approval no longer applies. */
      lapse: messageView.nullable(),
    })
    .nullable(),
  lastRun: z.object({ id: z.string(), status: runStatus, createdAt: z.date() }).nullable(),
});

export type ScheduleView = z.output<typeof scheduleView>;

type LastRun = NonNullable<ScheduleView["lastRun"]> & { scheduleId: string };

export async function viewSchedules(
  db: Db,
  schedules: Omit<StoredSchedule, "namespace" | "input">[],
): Promise<z.input<typeof scheduleView>[]> {
  if (schedules.length === 0) return [];
  const ids = schedules.map(({ id }) => id);
  const now = await databaseNow(db);
  const approvals = await db.standingApproval.findMany({
    where: { scheduleId: { in: ids }, revokedAt: null },
    include: { approver: { select: { name: true, email: true } } },
  });
  const coApproverIds = approvals.flatMap((each) => each.coApproverIds);
  const coApprovers =
    coApproverIds.length > 0
      ? await db.user.findMany({
          where: { id: { in: coApproverIds } },
          select: { id: true, name: true, email: true },
        })
      : [];
  const lapses = await findLapses(db, approvals);
  const lastRuns = await db.$queryRaw<LastRun[]>`
    SELECT last.* FROM unnest(${ids}::text[]) AS wanted, LATERAL (
      SELECT id, status::text, created_at AS "createdAt", schedule_id AS "scheduleId" FROM runs
      WHERE schedule_id = wanted AND parent_id IS NULL ORDER BY number DESC LIMIT 1
    ) AS last`;
  return schedules.map((schedule) => {
    const { id, nextAt, stopped } = schedule;
    const standing = approvals.find(({ scheduleId }) => scheduleId === id);
    return {
      ...schedule,
      skill: schedule.reference,
      inWords: schedule.cron,
      status: nextAt ? "active" : stopped ? "stopped" : "paused",
      problem: readMessage(stopped ?? schedule.missed),
      pause: schedule.pausedBy ? { by: schedule.pausedBy, reason: schedule.pauseReason } : null,
      nextTimes: nextAt ? [nextAt, ...nextTimes(schedule, nextAt > now ? nextAt : now, SHOWN_TIMES - 1)] : [],
      token: schedule.token?.name ?? null,
      needsApproval: schedule.dryRunId !== null,
      standingApproval: standing
        ? {
            ...standing,
            coApprovers: coApprovers.filter((user) => standing.coApproverIds.includes(user.id)),
            used: standing.usedBy.length,
            lapse: lapses.get(id) ?? null,
          }
        : null,
      lastRun: lastRuns.find(({ scheduleId }) => scheduleId === id) ?? null,
    };
  });
}

export async function viewSchedule(db: Db, id: string): Promise<z.input<typeof scheduleView>> {
  return (await viewSchedules(db, [(await findSchedule(db, id, null))!]))[0]!;
}
