// Where a policy asks for several people, a standing approval takes effect only once enough of them have given it.

import { z } from "zod";

import type { StoredSchedule } from "@/lib/features/schedules/shared/stored-schedule";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { readNullable } from "@/lib/platform/json/stored-json";
import type { Person } from "@/lib/platform/kernel/actor";
import { loadPeople } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { approverObstacle, type StandingProposal } from "./proposal";

const storedPartial = z.object({
  digest: z.string(),
  approverIds: z.array(z.string()),
  cap: z.number(),
  endsAt: z.coerce.date(),
});

/** `cap` and `endsAt` are the lowest that any of the approvers gave. */
export interface PartialApproval {
  approvers: Person[];
  cap: number;
  endsAt: Date;
}

/** Those who have approved this very proposal and still may. Null if nobody has. */
export async function findPartialApproval(
  db: Db,
  { partialApproval }: Pick<StoredSchedule, "partialApproval">,
  proposal: StandingProposal,
): Promise<PartialApproval | null> {
  const partial = readNullable(storedPartial, partialApproval);
  if (partial?.digest !== proposal.digest || partial.endsAt <= (await databaseNow(db))) return null;
  const people = await loadPeople(db, { id: { in: partial.approverIds } });
  const approvers = people.filter((person) => !approverObstacle(person, proposal));
  return approvers.length > 0 ? { approvers, cap: partial.cap, endsAt: partial.endsAt } : null;
}

export async function savePartialApproval(
  tx: Db,
  id: string,
  digest: string,
  { approvers, cap, endsAt }: PartialApproval,
): Promise<void> {
  const partialApproval = JSON.stringify({ digest, approverIds: approvers.map(({ id }) => id), cap, endsAt });
  await tx.schedule.update({ where: { id }, data: { partialApproval } });
}

export function repeatedApproverObstacle(person: Person, partial: PartialApproval | null): Refusal | null {
  return partial?.approvers.some(({ id }) => id === person.id)
    ? new Refusal(
        "already_decided",
        msg(
          "you_already_approved_schedule",
          "You have already approved this schedule. It still needs approval from someone else.",
        ),
      )
    : null;
}
