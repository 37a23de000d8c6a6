// A standing approval approves a schedule's future runs, as long as they do no more than its dry run showed.

import { z } from "zod";

import { Allowance } from "@/lib/engine/capabilities/allowance";
import { matchEffect } from "@/lib/engine/capabilities/approval/match-effect";
import { type Effect, effectSchema } from "@/lib/engine/capabilities/effect";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import { countsAsRequester } from "@/lib/features/runs/shared/requester";
import { dryRunModeOf } from "@/lib/features/runs/shared/start-rule";
import { boundPackages } from "@/lib/features/runs/shared/stored-fields";
import {
  auditScopeOf,
  type DetailedRun,
  type StoredRun,
  unsafeGetDetailedRun,
  unsafeGetRun,
} from "@/lib/features/runs/shared/stored-run";
import { databaseNow, takeLock, type StandingApproval, type Db } from "@/lib/platform/database/database";
import { digestOf } from "@/lib/platform/digest";
import { readStored } from "@/lib/platform/json/stored-json";
import { type Person, SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { loadPeople } from "@/lib/platform/kernel/people";
import { type Message, msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { approvalsNeeded, recordDecision } from "../../internal/decisions";
import { escalationOf } from "../../policies/shared/judge-run";
import { decisionObstacle } from "../../shared/approval-rule";
import { approveRun } from "../../shared/approve-run";

/**
 * A high-risk run that a schedule starts, and the effects that it may have. `path` is the step ids that lead to it, and
 * is empty for the scheduled run itself.
 */
const coveredRun = z.object({
  path: z.string(),
  skill: z.string(),
  version: z.string(),
  effects: z.array(effectSchema),
  /** Absent in an approval that was given before packages were recorded. */
  packages: boundPackages.optional(),
});
export type CoveredRun = z.output<typeof coveredRun>;

const coveredRuns = z.array(coveredRun);

export function coveredRunsOf({ covered }: StandingApproval): CoveredRun[] {
  return readStored(coveredRuns, covered);
}

export function approverIdsOf({ coApproverIds, approverId }: StandingApproval): string[] {
  return [...coApproverIds, approverId];
}

/** A digest of a scheduled run's input and of every version that it may run. */
export function fingerprintOf({ version, inputDigest, pins }: StoredRun): string {
  const steps = Object.entries(pins ?? {}).map(([reference, pin]) => [
    reference,
    "refusal" in pin ? null : [pin.versionId, pin.digest, pin.redirects],
  ]);
  return digestOf({
    skill: version.skillId,
    content: version.digest,
    // A revision that changes only the packages has the same content.
    ...(manifestOf(version).needs.addedPackages && { revision: version.id }),
    inputDigest,
    steps: Object.fromEntries(steps),
  });
}

export async function stepPathOf(db: Db, run: StoredRun): Promise<string> {
  if (!run.parentId) return "";
  const above = await stepPathOf(db, await unsafeGetRun(db, run.parentId));
  return [above, run.stepId ?? "(fallback)"].filter(Boolean).join("/");
}

/** Locks and returns a schedule's standing approval, so that it can't be changed while it is being used. */
export async function lockStandingApproval(tx: Db, scheduleId: string): Promise<StandingApproval | null> {
  await takeLock(tx, `standing approval ${scheduleId}`);
  return tx.standingApproval.findFirst({ where: { scheduleId, revokedAt: null } });
}

/** Also discards a partial approval. Returns the id of the standing approval that was revoked, or null if there was none. */
export async function endStandingApproval(tx: Db, scheduleId: string): Promise<string | null> {
  await tx.schedule.updateMany({
    where: { id: scheduleId, partialApproval: { not: null } },
    data: { partialApproval: null },
  });
  const standing = await lockStandingApproval(tx, scheduleId);
  if (!standing) return null;
  await tx.standingApproval.update({
    where: { id: standing.id },
    data: { revokedAt: await databaseNow(tx) },
  });
  return standing.id;
}

/** Says whether a standing approval has passed its end date or its cap; null if it has not. */
export function findLimitReached(
  { endsAt, cap, usedBy }: Pick<StandingApproval, "endsAt" | "cap" | "usedBy">,
  now: Date,
  originId?: string,
): Message | null {
  if (endsAt <= now) return msg("standing_expired", "The standing approval has expired.");
  return usedBy.length >= cap && !usedBy.some((id) => id === originId)
    ? msg("standing_used_up", "All the runs that the standing approval allows have been used.")
    : null;
}

/** Approves a locked, waiting run if its schedule's standing approval covers it. Otherwise it records why not. */
export async function applyStandingApproval(tx: Db, id: string): Promise<boolean> {
  const run = await unsafeGetDetailedRun(tx, id);
  const standing = await lockStandingApproval(tx, run.scheduleId!);
  if (!standing) return false;
  const now = await databaseNow(tx);
  const { rule } = run.approval!;
  const people = await loadPeople(tx, { id: { in: approverIdsOf(standing) } });
  const approvers = people.filter((person) => !decisionObstacle(person, run, rule));
  const outside =
    findLimitReached(standing, now, run.originId) ??
    (await findNotCoveredReason(tx, standing, run, approvers));
  if (outside) {
    await tx.approval.update({ where: { runId: id }, data: { outside: writeMessage(outside) } });
    return false;
  }

  const usedBy = [...new Set([...standing.usedBy, run.originId])];
  await tx.standingApproval.update({ where: { id: standing.id }, data: { usedBy } });
  await tx.approvalDecision.updateMany({
    where: { runId: id, cleared: null },
    data: { cleared: "superseded" },
  });
  const made = { decidedAt: now, standingId: standing.id };
  const decisions = [];
  for (const approver of approvers) {
    const { viaGroup } = await recordDecision(tx, run, approver, { ...made, decision: "approve" });
    decisions.push({ approver: approver.email, viaGroup });
  }
  const last = approvers.find((person) => person.id === standing.approverId) ?? approvers[0]!;
  await approveRun(tx, run, { ...made, deciderId: last.id, outside: null });
  await recordAudit(tx, SKILLYARD, "standingApprovals.use", {
    ...auditScopeOf(run),
    after: {
      status: "queued",
      standingApproval: standing.id,
      schedule: run.scheduleId,
      approver: last.email,
      approvers: decisions,
      digest: run.approval!.digest,
      use: usedBy.indexOf(run.originId) + 1,
      cap: standing.cap,
      selfConfirmed: approvers.some((person) => countsAsRequester(person.id, run)),
    },
  });
  return true;
}

async function findNotCoveredReason(
  tx: Db,
  standing: StandingApproval,
  run: DetailedRun,
  approvers: Person[],
): Promise<Message | null> {
  const { rule, preview } = run.approval!;
  if (approvers.length === 0)
    return msg(
      "outside_approver_lost_access",
      "The user who granted the standing approval can no longer approve this run.",
    );
  if (approvers.length < approvalsNeeded(rule))
    return msg(
      "outside_too_few_approvers",
      "The standing approval has fewer approvers than the approval policy requires for this run.",
    );
  const escalation = escalationOf(run, preview);
  if (escalation === "changed_effect")
    return msg(
      "outside_changed_effect",
      "An effect changed after this run was approved, so it needs manual approval.",
    );
  if (escalation === "repeated_effect")
    return msg("outside_repeated_effect", "This run may repeat an effect, so it needs manual approval.");
  if (fingerprintOf(await unsafeGetRun(tx, run.originId)) !== standing.fingerprint)
    return msg(
      "outside_version_or_input",
      "The standing approval was granted for a different version or input.",
    );
  const { complete } = preview;
  // A skill that is guarded for its reads has no preview, and no effects to compare.
  if (!complete && dryRunModeOf(run.version) !== "withheld")
    return msg(
      "outside_incomplete_preview",
      "This run has no complete preview to compare with the standing approval.",
    );
  return findUncovered(standing, await stepPathOf(tx, run), preview);
}

/** Describes the first effect or package that the standing approval doesn't cover; null if it covers them all. */
export function findUncovered(
  standing: StandingApproval,
  path: string,
  { effects, packages = [] }: Pick<CoveredRun, "effects" | "packages">,
): Message | null {
  const covered = coveredRunsOf(standing).find((each) => each.path === path);
  if (!covered)
    return msg(
      "outside_step_not_covered",
      "The standing approval is based on a dry run that did not reach this step.",
    );
  const digests = covered.packages?.map(({ digest }) => digest);
  if (digests && packages.some(({ digest }) => !digests.includes(digest)))
    return msg("outside_packages_differ", "This run's packages differ from those that were approved.");
  const allowance = new Allowance(covered.effects);
  return (
    effects.map((effect) => allowance.spend(withCoveredAddress(effect, covered.effects))).find(Boolean) ??
    null
  );
}

/** An address with a variable part, such as the id of a ticket that the run creates, differs in every dry run. */
function withCoveredAddress(effect: Effect, covered: Effect[]): Effect {
  const addressOf = (each: Effect) => ({
    ...each,
    fields: each.fields?.filter(({ part }) => part === "request" || part === "query"),
  });
  const address = addressOf(effect);
  const same =
    address.fields?.some(({ variables }) => variables) &&
    covered.find((each) => matchEffect(address, addressOf(each)));
  return same ? { ...effect, action: same.action } : effect;
}
