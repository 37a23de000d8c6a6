import { isEqual } from "es-toolkit";

import { notify } from "@/lib/features/notifications/shared/notify";
import { ownersOf } from "@/lib/features/registry/shared/owners";
import type { Prisma, Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { type Message, msg } from "@/lib/platform/messages/message";
import { readMessage, withoutWording, writeMessage } from "@/lib/platform/messages/stored";

import { lockSchedule, type StoredSchedule } from "./stored-schedule";

export async function stopSchedules(tx: Db, where: Prisma.ScheduleWhereInput, why: Message): Promise<void> {
  for (const { id } of await tx.schedule.findMany({ where, select: { id: true }, orderBy: { id: "asc" } })) {
    const schedule = await lockSchedule(tx, id, null);
    if (!schedule?.nextAt) continue;
    await tx.schedule.update({ where: { id }, data: { nextAt: null, stopped: writeMessage(why) } });
    await notifyOfMissedRun(tx, schedule, why, true);
  }
}

export async function notifyOfMissedRun(
  tx: Db,
  schedule: StoredSchedule,
  why: Message,
  isStopped: boolean,
): Promise<void> {
  const { id, name, namespace, skillId, ownerId, missed } = schedule;
  await recordAudit(tx, SKILLYARD, isStopped ? "schedules.stop" : "schedules.miss", {
    target: id,
    namespace,
    skill: skillId,
  });
  // Notify once, and not at every run that is missed for the same reason.
  if (missed !== null && isEqual(withoutWording(why), withoutWording(readMessage(missed)))) return;
  const notification = {
    namespace,
    title: isStopped
      ? msg("schedule_was_stopped", "The schedule “{name}” was stopped", { name })
      : msg("schedule_missed_run", "The schedule “{name}” missed a run", { name }),
    body: why,
    link: `/schedules/${id}`,
  };
  const recipients = [ownerId, ...(await ownersOf(tx, schedule))];
  await notify(tx, recipients, isStopped ? { ...notification, kind: "schedule_stopped" } : notification);
}
