import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { resolveNotifications } from "@/lib/features/notifications/shared/resolve-notifications";
import { countsAsRequester } from "@/lib/features/runs/shared/requester";
import { lockUnfinishedRuns, decideWaitingRuns } from "@/lib/features/schedules/shared/pending-runs";
import { scheduleView, viewSchedule } from "@/lib/features/schedules/shared/schedule-view";
import { lockSchedule, originOf, ownerAsRecipient } from "@/lib/features/schedules/shared/stored-schedule";
import { databaseNow } from "@/lib/platform/database/database";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { newId } from "@/lib/platform/ids";
import { id, number, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { allOf, msg } from "@/lib/platform/messages/message";

import {
  findPartialApproval,
  repeatedApproverObstacle,
  savePartialApproval,
} from "./shared/partial-approval";
import {
  approvalsMissing,
  approverObstacle,
  liveVersionsOf,
  proposalObstacle,
  unsafeFindProposal,
} from "./shared/proposal";
import { endStandingApproval } from "./shared/standing-approval";

const MAX_DAYS = 366;
const MAX_CAP = 10_000;

export const grantStandingApproval = defineMutation({
  name: "standingApprovals.grant",
  summary: "Approve a schedule's coming runs for what its dry run showed, up to a cap and an end date.",
  route: "PUT /schedules/{id}/approval",
  permission: "runs.decide",
  consoleOnly: true,
  input: z.object({
    id,
    digest: text(100).min(1),
    cap: number.int().min(1).max(MAX_CAP),
    endsAt: z.iso.datetime({
      offset: true,
      error: issue(msg("field_not_end_time", "Must be a date and time, such as 2027-03-31T23:59:00Z.")),
    }),
  }),
  output: scheduleView,
  async handle({ id, digest, ...asked }, { tx, authorize, person }) {
    const schedule = await authorize(lockSchedule(tx, id, person));
    const proposal = await unsafeFindProposal(tx, schedule);
    if (!proposal)
      throw new Refusal(
        "conflict",
        msg("schedule_needs_no_approval", "This schedule's runs don't need approval."),
      );
    const partial = await findPartialApproval(tx, schedule, proposal);
    const obstacle =
      approverObstacle(person, proposal) ??
      proposalObstacle(proposal) ??
      repeatedApproverObstacle(person, partial);
    if (obstacle) throw obstacle;
    if (digest !== proposal.digest)
      throw new Refusal(
        "digest_mismatch",
        msg(
          "schedule_digest_mismatch",
          "The schedule or its dry run has changed. Reload and review the schedule before you approve it.",
        ),
      );
    const days = (Date.parse(asked.endsAt) - (await databaseNow(tx)).getTime()) / 86_400_000;
    if (days <= 0 || days > MAX_DAYS)
      throw invalidInput([
        {
          field: "endsAt",
          message: msg("standing_end_out_of_range", "Must be in the future, and within a year."),
        },
      ]);

    const approvers = [...(partial?.approvers ?? []), person];
    const cap = Math.min(asked.cap, partial?.cap ?? Infinity);
    const endsAt =
      partial && partial.endsAt < new Date(asked.endsAt) ? partial.endsAt.toISOString() : asked.endsAt;
    const selfConfirmed = countsAsRequester(person.id, originOf(schedule));
    const rules = proposal.highRiskRuns.flatMap(({ verdict }) => verdict.rule ?? []);
    const facts = { digest, cap, endsAt, selfConfirmed, ...(rules.length > 0 && { rules }) };
    const missing = approvalsMissing(proposal, approvers);
    if (missing > 0) {
      await savePartialApproval(tx, id, digest, { approvers, cap, endsAt: new Date(endsAt) });
      return {
        result: await viewSchedule(tx, id),
        audit: { after: { ...facts, approvalsMissing: missing } },
      };
    }

    await lockUnfinishedRuns(tx, id);
    const replaces = await endStandingApproval(tx, id);
    const covered = proposal.highRiskRuns.map((each) => each.covered);
    const standingApproval = newId("std");
    await tx.standingApproval.createMany({
      data: {
        id: standingApproval,
        scheduleId: id,
        approverId: person.id,
        coApproverIds: partial?.approvers.map(({ id }) => id),
        fingerprint: proposal.fingerprint,
        liveVersionIds: liveVersionsOf(proposal, schedule),
        covered: JSON.stringify(covered),
        cap,
        endsAt,
      },
    });
    await decideWaitingRuns(tx, id, person.name);
    await resolveNotifications(tx, `/schedules/${id}`);
    const names = allOf(approvers.map(({ name }) => name));
    await notify(tx, selfConfirmed ? [] : [ownerAsRecipient(schedule)], {
      kind: "approval_decided",
      namespace: schedule.namespace,
      sharedTitle: msg(
        "standing_approval_granted",
        "{names} granted a standing approval for the schedule “{name}”",
        { names, name: schedule.name },
      ),
      title: msg(
        "your_standing_approval_granted",
        "{names} granted a standing approval for your schedule “{name}”",
        { names, name: schedule.name },
      ),
      link: `/schedules/${id}`,
    });
    const targets = [
      ...new Set(covered.flatMap(({ effects }) => effects.flatMap((effect) => effect.targets))),
    ];
    return {
      result: await viewSchedule(tx, id),
      audit: { after: { standingApproval, ...facts, targets, replaces } },
    };
  },
});
