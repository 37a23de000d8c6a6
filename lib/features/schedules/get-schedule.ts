import { z } from "zod";

import { appliedRule } from "@/lib/features/approvals/policies/shared/policy-rule";
import {
  findPartialApproval,
  repeatedApproverObstacle,
} from "@/lib/features/approvals/standing/shared/partial-approval";
import {
  approvalsMissing,
  approverObstacle,
  coversProposal,
  proposalObstacle,
  unsafeFindProposal,
} from "@/lib/features/approvals/standing/shared/proposal";
import { type CoveredRun, coveredRunsOf } from "@/lib/features/approvals/standing/shared/standing-approval";
import { effectView, runStatus, withTarget } from "@/lib/features/runs/shared/run-view";
import { boundPackages } from "@/lib/features/runs/shared/stored-fields";
import { anyJsonObject, readStored } from "@/lib/platform/json/stored-json";
import { can } from "@/lib/platform/kernel/access";
import { recordRead } from "@/lib/platform/kernel/audit";
import { id, jsonObjectView, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { messageView } from "@/lib/platform/messages/message-view";

import { scheduleView, viewSchedules } from "./shared/schedule-view";
import { editObstacle, findSchedule, stopObstacle } from "./shared/stored-schedule";

const covered = z.array(
  z.object({
    path: z.string(),
    skill: z.string(),
    version: z.string(),
    effects: z.array(effectView),
    packages: boundPackages.optional(),
  }),
);

const scheduleDetail = scheduleView.extend({
  input: jsonObjectView,
  /** What the standing approval covers. */
  covered,
  /** The latest dry run, which is what a new standing approval would cover. */
  offer: z
    .object({
      run: z.string(),
      status: runStatus,
      madeAt: z.date(),
      digest: z.string(),
      covered,
      /** The present standing approval covers all that this dry run did. */
      isCovered: z.boolean(),
      /** The policies' rules that say who must approve, and how many more people that takes at least. */
      rules: z.array(appliedRule),
      approvalsMissing: z.number(),
      /** Those who have approved so far, with the lowest cap and the earliest end that they gave. */
      partial: z.object({ approvers: z.array(personView), cap: z.number(), endsAt: z.date() }).nullable(),
      /** Why nobody can approve the proposal, and why the caller may not. */
      notReady: messageView.nullable(),
      cannotApprove: messageView.nullable(),
    })
    .nullable(),
  cannotEdit: messageView.nullable(),
  cannotStop: messageView.nullable(),
});

export type ScheduleDetail = z.output<typeof scheduleDetail>;

export const getSchedule = defineQuery({
  name: "schedules.get",
  summary: "Read a schedule, its next times, and what its standing approval covers or would cover.",
  route: "GET /schedules/{id}",
  permission: "runs.readOwn",
  input: z.object({ id }),
  output: scheduleDetail,
  async handle({ id }, { db, authorize, person }) {
    const schedule = await authorize(findSchedule(db, id, person));
    if (schedule.ownerId !== person.id)
      await recordRead(db, person, "schedules.read", {
        target: id,
        namespace: schedule.namespace,
        skill: schedule.skillId,
        after: { owner: schedule.owner.email },
      });
    const [view] = await viewSchedules(db, [schedule]);
    const proposal = await unsafeFindProposal(db, schedule);
    const standing = await db.standingApproval.findFirst({ where: { scheduleId: id, revokedAt: null } });
    const partial = proposal && (await findPartialApproval(db, schedule, proposal));
    const permission = schedule.ownerId === person.id ? "runs.readOwn" : "runs.readAll";
    const shown = (all: CoveredRun[]) =>
      all
        .filter(({ skill }) => can(person, permission, skill.split("/")[0]!))
        .map((each) => ({
          ...each,
          effects: each.effects.map(withTarget),
        }));
    return {
      ...view!,
      input: readStored(anyJsonObject, schedule.input),
      covered: shown(standing ? coveredRunsOf(standing) : []),
      offer: proposal && {
        run: proposal.dryRun.id,
        status: proposal.dryRun.status,
        madeAt: proposal.dryRun.createdAt,
        digest: proposal.digest,
        covered: shown(proposal.highRiskRuns.map((each) => each.covered)),
        isCovered: standing !== null && coversProposal(standing, proposal),
        rules: proposal.highRiskRuns.flatMap(
          ({ run, verdict }) => (can(person, permission, run.namespace) && verdict.rule) || [],
        ),
        approvalsMissing: approvalsMissing(proposal, partial?.approvers ?? []),
        partial,
        notReady: proposalObstacle(proposal)?.reason ?? null,
        cannotApprove:
          (approverObstacle(person, proposal) ?? repeatedApproverObstacle(person, partial))?.reason ?? null,
      },
      cannotEdit: editObstacle(person, schedule)?.reason ?? null,
      cannotStop: stopObstacle(person, schedule)?.reason ?? null,
    };
  },
});
