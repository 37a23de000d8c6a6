// A proposal is what a new standing approval would cover: the high-risk effects of the schedule's latest dry run.

import type { Effect } from "@/lib/engine/capabilities/effect";
import { followsLive } from "@/lib/features/registry/shared/versions";
import { unsafeListChildRunIds } from "@/lib/features/runs/chains/step-views";
import { isFinal } from "@/lib/features/runs/lifecycle/status";
import { bindRecordedPackages } from "@/lib/features/runs/packages/shared/bind-recorded-packages";
import { dryRunModeOf, isHighRisk, mayNeedApproval } from "@/lib/features/runs/shared/start-rule";
import { effectOf } from "@/lib/features/runs/shared/stored-fields";
import { type DetailedRun, unsafeGetDetailedRun } from "@/lib/features/runs/shared/stored-run";
import { type StoredSchedule } from "@/lib/features/schedules/shared/stored-schedule";
import type { StandingApproval, Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { approvalsNeeded } from "../../internal/decisions";
import type { PolicyVerdict } from "../../policies/shared/evaluate-policy";
import { evaluateRuleSets, factsBeforePreview, loadRuleSets } from "../../policies/shared/forecast";
import { requesterOf } from "../../policies/shared/judge-run";
import { decisionObstacle } from "../../shared/approval-rule";
import { type CoveredRun, findUncovered, fingerprintOf, stepPathOf } from "./standing-approval";

export interface StandingProposal {
  dryRun: DetailedRun;
  /** The runs within the dry run that would need approval, each with its effects and its policy's verdict. */
  highRiskRuns: { run: DetailedRun; covered: CoveredRun; verdict: PolicyVerdict }[];
  fingerprint: string;
  /** The dry run used a version that is now neither live nor a canary. */
  isOutdated: boolean;
  /** The approver sends this back, to show which proposal they saw. */
  digest: string;
}

type ScheduleTerms = Pick<StoredSchedule, "id" | "dryRunId" | "cron" | "timeZone" | "reference">;

export async function unsafeFindProposal(db: Db, schedule: ScheduleTerms): Promise<StandingProposal | null> {
  const { id, dryRunId, cron, timeZone } = schedule;
  if (!dryRunId) return null;
  const dryRun = await unsafeGetDetailedRun(db, dryRunId);
  const highRiskRuns: StandingProposal["highRiskRuns"] = [];
  for (const runId of [dryRunId, ...(await unsafeListChildRunIds(db, dryRunId))]) {
    const run = await unsafeGetDetailedRun(db, runId);
    if (run.prunedAt || !(mayNeedApproval(run.version) || run.redirectedFrom)) continue;
    const effects = run.kind === "chain" ? [] : run.effects.map(effectOf);
    const verdict = await judgeDryRun(db, run, effects);
    if (verdict.outcome !== "ask" && verdict.outcome !== "deny") continue;
    const { packages = [] } = (await bindRecordedPackages(db, run)).bound;
    highRiskRuns.push({
      run,
      verdict,
      covered: {
        path: await stepPathOf(db, run),
        skill: run.skillId,
        version: run.version.number,
        effects,
        packages,
      },
    });
  }
  highRiskRuns.sort((a, b) => Number(a.run.number - b.run.number));
  const fingerprint = fingerprintOf(dryRun);
  const rules = highRiskRuns.map(({ verdict }) => verdict.rule);
  const digest = digestOf({
    id,
    cron,
    timeZone,
    fingerprint,
    covered: highRiskRuns.map(({ covered }) => covered),
    ...(rules.some(Boolean) && { rules }),
  });
  const live = liveVersionsOf({ dryRun }, schedule);
  const inUse = await db.skill.count({
    where: { OR: [{ currentVersionId: { in: live } }, { canary: { versionId: { in: live } } }] },
  });
  const isOutdated = inUse < live.length;
  return { dryRun, highRiskRuns, fingerprint, digest, isOutdated };
}

/** Who must approve a real run like this one. If a rule allows it, they are those who decide when that rule can't. */
async function judgeDryRun(db: Db, run: DetailedRun, effects: Effect[]): Promise<PolicyVerdict> {
  const verdict = evaluateRuleSets(await loadRuleSets(db, run), {
    ...factsBeforePreview(run.version),
    requester: await requesterOf(db, run),
    input: run.input,
    effects,
    escalation: isHighRisk(run.version) ? "incomplete_preview" : null,
  });
  return { ...verdict, rule: verdict.rule && { ...verdict.rule, escalation: null } };
}

/** The versions that the dry run used because they were live. A new release would replace them. */
export function liveVersionsOf(
  { dryRun }: Pick<StandingProposal, "dryRun">,
  { reference }: ScheduleTerms,
): string[] {
  const used = Object.entries({ ...dryRun.pins, [reference]: { versionId: dryRun.versionId } });
  const live = used.flatMap(([named, pin]) =>
    "versionId" in pin && followsLive(named) ? [pin.versionId] : [],
  );
  return [...new Set(live)];
}

export function coversProposal(
  standing: StandingApproval,
  { fingerprint, highRiskRuns }: StandingProposal,
): boolean {
  return (
    standing.fingerprint === fingerprint &&
    highRiskRuns.every(({ covered }) => !findUncovered(standing, covered.path, covered))
  );
}

/** Why nobody can approve the proposal yet; null if they can. */
export function proposalObstacle({ dryRun, highRiskRuns, isOutdated }: StandingProposal): Refusal | null {
  if (!isFinal(dryRun.status))
    return new Refusal("conflict", msg("schedule_dry_run_unfinished", "The dry run has not finished yet."));
  if (dryRun.prunedAt)
    return new Refusal(
      "conflict",
      msg("schedule_dry_run_pruned", "The dry run's data has been deleted. Start a new dry run."),
    );
  if (isOutdated)
    return new Refusal(
      "conflict",
      msg(
        "schedule_dry_run_outdated",
        "The dry run used a version that is no longer live. Start a new dry run.",
      ),
    );
  const denial = highRiskRuns.find(({ verdict }) => verdict.reason)?.verdict.reason;
  if (denial) return new Refusal("conflict", denial);
  // A skill that is guarded for its reads makes no calls in a dry run, so that dry run may fail.
  if (dryRun.status !== "succeeded" && dryRunModeOf(dryRun.version) !== "withheld")
    return new Refusal(
      "conflict",
      msg(
        "schedule_dry_run_failed",
        "The dry run did not succeed, so the schedule's effects are unknown. Fix the problem, then start a new dry run.",
      ),
    );
  return highRiskRuns.length > 0
    ? null
    : new Refusal(
        "conflict",
        msg("schedule_dry_run_needs_no_approval", "The dry run reached no step that needs approval."),
      );
}

/** The approver must have the right to approve each of the proposal's runs. Rules that name people must name them once. */
export function approverObstacle(person: Person, { dryRun, highRiskRuns }: StandingProposal): Refusal | null {
  if (highRiskRuns.length === 0) return decisionObstacle(person, dryRun, null);
  if (highRiskRuns.some(({ run }) => !person.rolesByNamespace.has(run.namespace)))
    return new Refusal(
      "forbidden",
      msg(
        "schedule_steps_not_decidable",
        "This schedule has steps that you don't have permission to approve.",
      ),
    );
  const withoutNames = highRiskRuns.map(({ run, verdict: { rule } }) =>
    decisionObstacle(person, run, rule && { ...rule, groups: [], people: [] }),
  );
  const withNames = highRiskRuns.map(({ run, verdict }) => decisionObstacle(person, run, verdict.rule));
  return withoutNames.find(Boolean) ?? (withNames.every(Boolean) ? withNames[0]! : null);
}

/** How many more people must approve, at least, before each of the proposal's runs has all that its rule asks for. */
export function approvalsMissing({ highRiskRuns }: StandingProposal, approvers: Person[]): number {
  const missing = highRiskRuns.map(({ run, verdict: { rule } }) => {
    const given = approvers.filter((person) => !decisionObstacle(person, run, rule));
    return approvalsNeeded(rule) - given.length;
  });
  return Math.max(0, ...missing);
}
