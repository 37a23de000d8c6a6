// Whether standing approvals still cover their schedules' next runs. A schedule's page and the inbox both use this.

import { originOf } from "@/lib/features/schedules/shared/stored-schedule";
import { databaseNow, type StandingApproval, type Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";
import { loadPeople } from "@/lib/platform/kernel/people";
import { type Message, msg } from "@/lib/platform/messages/message";

import { hasPolicy } from "../../policies/shared/skill-rules";
import { decisionObstacle } from "../../shared/approval-rule";
import { approvalsMissing, coversProposal, unsafeFindProposal } from "./proposal";
import { approverIdsOf, coveredRunsOf, findLimitReached } from "./standing-approval";

const OUTDATED = msg(
  "standing_version_replaced",
  "A skill that the standing approval covers now has a different live version.",
);
const NO_APPROVER = msg(
  "standing_approver_lost_access",
  "The user who granted the standing approval can no longer approve these runs.",
);
const TOO_FEW = msg(
  "standing_too_few_approvers",
  "The standing approval has fewer approvers than the approval policy requires.",
);
const OTHER_TARGETS = msg(
  "standing_dry_run_differs",
  "The latest dry run used different versions or targets.",
);

/** The reason that each standing approval no longer applies, by schedule id. Those that still apply are left out. */
export async function findLapses(db: Db, approvals: StandingApproval[]): Promise<Map<string, Message>> {
  const lapses = new Map<string, Message>();
  if (approvals.length === 0) return lapses;
  const now = await databaseNow(db);
  const schedules = await db.schedule.findMany({
    where: { id: { in: approvals.map(({ scheduleId }) => scheduleId) } },
    omit: { input: true },
    include: { token: { select: { makerId: true } } },
  });
  const dryRuns = await db.run.findMany({
    where: { id: { in: schedules.flatMap(({ dryRunId }) => dryRunId ?? []) } },
    select: { id: true, createdAt: true },
  });
  const people = await loadPeople(db, { id: { in: approvals.flatMap(approverIdsOf) } });
  const coveredVersionsOf = await loadCoveredVersions(db, approvals);

  async function findLapse(approval: StandingApproval): Promise<Message | null> {
    const schedule = schedules.find(({ id }) => id === approval.scheduleId);
    const lapse = findLimitReached(approval, now);
    if (lapse || !schedule) return lapse;
    if (approval.isOutdated) return OUTDATED;
    const approvers = people.filter(({ id }) => approverIdsOf(approval).includes(id));
    const versions = coveredVersionsOf(approval);
    const isUnderPolicy = versions.some(({ skill }) => hasPolicy(skill));
    const mayApproveAll = (person: Person) =>
      versions.every((version) => !decisionObstacle(person, { ...originOf(schedule), version }, null));
    if (!isUnderPolicy && !approvers.some(mayApproveAll)) return NO_APPROVER;
    // A standing approval covers the dry run that it was given for, so only a newer dry run needs comparing.
    const isNewer = dryRuns.some(
      ({ id, createdAt }) => id === schedule.dryRunId && createdAt > approval.createdAt,
    );
    const proposal = isUnderPolicy || isNewer ? await unsafeFindProposal(db, schedule) : null;
    const denial = proposal?.highRiskRuns.some(({ verdict }) => verdict.outcome === "deny");
    if (denial) return msg("standing_denied_by_policy", "The approval policy denies this schedule's runs.");
    if (proposal && approvalsMissing(proposal, approvers) > 0) return TOO_FEW;
    return proposal && !coversProposal(approval, proposal) ? OTHER_TARGETS : null;
  }
  for (const approval of approvals) {
    const lapse = await findLapse(approval);
    if (lapse) lapses.set(approval.scheduleId, lapse);
  }
  return lapses;
}

const versionsOf = (approval: StandingApproval) =>
  coveredRunsOf(approval).map(({ skill, version }) => ({ skillId: skill, number: version }));

/** Returns a lookup of the versions that a standing approval covers. */
async function loadCoveredVersions(db: Db, approvals: StandingApproval[]) {
  const versions = await db.version.findMany({
    where: { OR: approvals.flatMap(versionsOf) },
    select: { skillId: true, number: true, bundled: true, skill: { include: { scope: true } } },
  });
  const byReference = new Map(versions.map((version) => [`${version.skillId}@${version.number}`, version]));
  return (approval: StandingApproval) =>
    versionsOf(approval).map(({ skillId, number }) => byReference.get(`${skillId}@${number}`)!);
}
