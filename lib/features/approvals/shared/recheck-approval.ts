// A policy, or an approver's rights, can change between a request and its run. This makes the stricter terms hold.

import { moveRun } from "@/lib/features/runs/lifecycle/transitions";
import { bindRecordedPackages } from "@/lib/features/runs/packages/shared/bind-recorded-packages";
import { isHighRisk } from "@/lib/features/runs/shared/start-rule";
import { auditScopeOf, type DetailedRun } from "@/lib/features/runs/shared/stored-run";
import type { Db } from "@/lib/platform/database/database";
import { type Person, SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";

import { applyVerdict } from "../internal/apply-verdict";
import { approvalsNeeded, checkDeciders, clearLapsedDecisions } from "../internal/decisions";
import { notifyApprovers, reopenRequest } from "../internal/save-request";
import { stricterRule } from "../internal/stricter-rule";
import { recordRuleUses } from "../policies/shared/daily-limits";
import type { PolicyVerdict } from "../policies/shared/evaluate-policy";
import { judgeRun } from "../policies/shared/judge-run";
import { GATED_PREVIEW, previewWithoutDryRun } from "./first-step";

/**
 * Checks a locked run that is queued, or that waits for its own approval. Returns false if it now waits for another
 * approval than before, or has been denied. It never approves a run.
 */
export async function recheckApproval(tx: Db, run: DetailedRun, requester?: Person): Promise<boolean> {
  const { approval } = run;
  // `checkApproval` fails a run whose skill was marked as high risk after it was queued.
  if (run.dryRun || run.kind === "preview" || (!approval && isHighRisk(run.version))) return true;
  const verdict = await judgeRun(tx, run, approval?.preview, requester);
  const isQueued = run.status === "queued";
  const changed = await findNewVerdict(tx, run, verdict);
  if (changed) {
    // A run that a rule allowed without a dry run did not wait for its packages to be chosen.
    const mayLackPackages =
      !approval || (!isForPeople(run) && !approval.preview.round && previewWithoutDryRun(run.version));
    const packages =
      mayLackPackages && verdict.outcome === "ask" ? await bindRecordedPackages(tx, run) : null;
    if (packages?.needsWorker) {
      await queueForPackages(tx, run, changed);
      return false;
    }
    if (isQueued) await moveRun(tx, run, "waiting_approval");
    await applyVerdict(tx, run, { ...(approval?.preview ?? GATED_PREVIEW), ...packages?.bound }, changed);
    if (verdict.outcome === "ask") await notifyApprovers(tx, run.id);
    return false;
  }
  if (!isForPeople(run)) {
    await recordRuleUses(tx, run, verdict);
    return true;
  }
  const valid = await clearLapsedDecisions(tx, run);
  const hasLapsed = valid.length < run.decisions.filter(({ cleared }) => !cleared).length;
  if (!isQueued || !hasLapsed || valid.length >= approvalsNeeded(approval!.rule)) return true;
  await moveRun(tx, run, "waiting_approval");
  await reopenRequest(tx, run);
  await notifyApprovers(tx, run.id);
  return false;
}

/** Has a worker choose a queued run's package versions, and then open its request. */
async function queueForPackages(tx: Db, run: DetailedRun, { outcome, rule }: PolicyVerdict): Promise<void> {
  await tx.run.update({ where: { id: run.id }, data: { kind: "preview" } });
  // The run needed no approval when it was requested, so the evidence export finds it by this event.
  await recordAudit(tx, SKILLYARD, "runs.applyPolicy", {
    ...auditScopeOf(run),
    after: { status: "waiting_approval", outcome, rule, needsApproval: true },
  });
}

const isForPeople = ({ approval }: DetailedRun) => approval !== null && approval.rule?.decision !== "allow";

/** The verdict under which the run needs a new request; null if its present one stands. */
async function findNewVerdict(
  db: Db,
  run: DetailedRun,
  verdict: PolicyVerdict,
): Promise<PolicyVerdict | null> {
  if (verdict.outcome !== "ask") return verdict.outcome === "deny" ? verdict : null;
  if (!isForPeople(run)) return verdict;
  const rule = await stricterRule(db, run, verdict.rule);
  if (rule === "unchanged") return null;
  const { decision, beyondPreview } = run.approval!;
  if (decision !== "approve" || (beyondPreview && !rule.allowBeyondPreview)) return { ...verdict, rule };
  // Those who have approved may be enough under the new rule too.
  return (await checkDeciders(db, run, rule)).valid.length < rule.approvals ? { ...verdict, rule } : null;
}
