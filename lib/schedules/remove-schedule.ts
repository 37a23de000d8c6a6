import { z } from "zod";

import { id } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { endStandingApproval } from "./revoke-standing-approval";
import { lockSchedule, stopObstacle } from "./stored-schedule";

export const removeSchedule = defineMutation({
  name: "schedules.remove",
  summary: "Remove a schedule, and end its standing approval. Its runs stay.",
  route: "DELETE /schedules/{id}",
  permission: "runs.start",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  target: (input) => input.id,
  async handle({ id }, { tx, authorize, person }) {
    const schedule = await authorize(lockSchedule(tx, id, person));
    const obstacle = stopObstacle(person, schedule);
    if (obstacle) throw obstacle;
    const revoked = await endStandingApproval(tx, id);
    await tx.schedule.delete({ where: { id } });
    const { cron, timeZone, owner } = schedule;
    return { result: { id }, audit: { before: { cron, timeZone, owner: owner.email }, after: { revoked } } };
  },
});
