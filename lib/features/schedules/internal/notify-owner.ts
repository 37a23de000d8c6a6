import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg, verbatim } from "@/lib/platform/messages/message";

import { ownerAsRecipient, type StoredSchedule } from "../shared/stored-schedule";

/** Notifies a schedule's owner that someone else has paused or removed it. */
export async function notifyOwnerOfStop(
  tx: Db,
  schedule: StoredSchedule,
  { by, verb, reason }: { by: Person; verb: "paused" | "removed"; reason?: string },
): Promise<void> {
  const { id, name, owner, ownerId, namespace } = schedule;
  if (by.id === ownerId) return;
  await notify(tx, [ownerAsRecipient(schedule)], {
    kind: "schedule_stopped",
    namespace,
    title: msg(
      "your_schedule_stopped_by_user",
      "{verb, select, paused {{by} paused your schedule “{name}”} other {{by} deleted your schedule “{name}”}}",
      { verb, by: by.name, name },
    ),
    sharedTitle: msg(
      "schedule_stopped_by_user",
      "{verb, select, paused {{by} paused {owner}'s schedule “{name}”} other {{by} deleted {owner}'s schedule “{name}”}}",
      { verb, by: by.name, owner: owner.name, name },
    ),
    body: reason ? verbatim(reason) : null,
    link: verb === "removed" ? "/schedules" : `/schedules/${id}`,
  });
}
