import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { countsAsRequester } from "@/lib/features/runs/shared/requester";
import { scheduleView, viewSchedule } from "@/lib/features/schedules/shared/schedule-view";
import {
  lockSchedule,
  originOf,
  ownerAsRecipient,
  stopObstacle,
} from "@/lib/features/schedules/shared/stored-schedule";
import { Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { endStandingApproval } from "./shared/standing-approval";

export const revokeStandingApproval = defineMutation({
  name: "standingApprovals.revoke",
  summary: "Revoke a schedule's standing approval, so that each run needs approval again.",
  route: "DELETE /schedules/{id}/approval",
  permission: "runs.start",
  input: z.object({ id }),
  output: scheduleView,
  async handle({ id }, { tx, authorize, person }) {
    const schedule = await authorize(lockSchedule(tx, id, person));
    const obstacle = stopObstacle(person, schedule);
    if (obstacle) throw obstacle;
    const standingApproval = await endStandingApproval(tx, id);
    if (!standingApproval && !schedule.partialApproval)
      throw new Refusal("conflict", msg("no_standing_approval", "This schedule has no standing approval."));
    await notify(tx, countsAsRequester(person.id, originOf(schedule)) ? [] : [ownerAsRecipient(schedule)], {
      kind: "approval_decided",
      namespace: schedule.namespace,
      sharedTitle: msg(
        "standing_approval_revoked",
        "{by} revoked the standing approval for the schedule “{name}”",
        { by: person.name, name: schedule.name },
      ),
      title: msg(
        "your_standing_approval_revoked",
        "{by} revoked the standing approval for your schedule “{name}”",
        { by: person.name, name: schedule.name },
      ),
      link: `/schedules/${id}`,
    });
    return { result: await viewSchedule(tx, id), audit: { after: { standingApproval } } };
  },
});
