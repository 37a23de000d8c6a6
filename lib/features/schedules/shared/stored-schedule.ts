import type { Recipient } from "@/lib/features/notifications/shared/notify";
import { requesterAsRecipient, type RunOrigin } from "@/lib/features/runs/shared/requester";
import type { Prisma, Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { namespacesWhere, permissionObstacle } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

export const withOwner = {
  include: {
    owner: { select: { name: true, email: true } },
    token: true,
    skill: { select: { namespace: true } },
  },
} as const;

export type StoredSchedule = Prisma.ScheduleGetPayload<typeof withOwner> & { namespace: string };

/** The same rule as for runs: a person's own, and everyone's in the namespaces where they may read all runs. */
export function visibleSchedules(person: Person): Prisma.ScheduleWhereInput {
  return {
    OR: [
      { skill: { namespace: { in: namespacesWhere(person, "runs.readAll") } } },
      { skill: { namespace: { in: namespacesWhere(person, "runs.readOwn") } }, ownerId: person.id },
    ],
  };
}

/** Pass null as the reader to skip the visibility check. */
export async function findSchedule(
  db: Db,
  id: string,
  reader: Person | null,
): Promise<StoredSchedule | null> {
  const found = await db.schedule.findFirst({
    where: { id, ...(reader && visibleSchedules(reader)) },
    ...withOwner,
  });
  return found && { ...found, namespace: found.skill.namespace };
}

/** Keeps a schedule from being changed while it fires. */
export async function lockSchedule(
  tx: Db,
  id: string,
  reader: Person | null,
): Promise<StoredSchedule | null> {
  await tx.$executeRaw`SELECT FROM schedules WHERE id = ${id} FOR UPDATE`;
  return findSchedule(tx, id, reader);
}

type Owned = Pick<RunOrigin, "token"> & { ownerId: string };

/** Who the schedule's runs are requested by. */
export function originOf({ ownerId, token }: Owned): RunOrigin {
  return { requesterId: ownerId, token };
}

/** A notification about a schedule goes to its owner only while they may read it. */
export function ownerAsRecipient(schedule: Owned): Recipient {
  return requesterAsRecipient(originOf(schedule));
}

/** Stopping another person's schedule takes the same permission as rejecting its runs. */
export function stopObstacle(person: Person, { ownerId, namespace }: StoredSchedule): Refusal | null {
  return permissionObstacle(person, ownerId === person.id ? "runs.start" : "runs.decide", namespace);
}

export function editObstacle(person: Person, schedule: StoredSchedule): Refusal | null {
  if (schedule.ownerId !== person.id)
    return new Refusal(
      "forbidden",
      msg("schedule_owner_only", "This schedule runs as {owner}. Only they can edit or resume it.", {
        owner: schedule.owner.name,
      }),
    );
  // An edit moves the schedule to the caller's token, after which the first token's maker could approve their own input.
  if ((person.token?.makerId ?? null) !== (schedule.token?.makerId ?? null))
    return new Refusal(
      "forbidden",
      msg(
        "schedule_made_with_other_token",
        "This schedule was created with another admin's token. Delete it and create a new one.",
      ),
    );
  return stopObstacle(person, schedule);
}
