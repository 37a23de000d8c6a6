import { moveRun } from "@/lib/features/runs/lifecycle/transitions";
import { readLogParts } from "@/lib/features/runs/shared/log-parts";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import { auditScopeOf, type StoredRun, unsafeGetDetailedRun } from "@/lib/features/runs/shared/stored-run";
import { type Db, Prisma } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";

import { applyVerdict, type OpenedRequest } from "../internal/apply-verdict";
import { notifyApprovers } from "../internal/save-request";
import { recordRuleUses } from "../policies/shared/daily-limits";
import { judgeRun, runsUnasked } from "../policies/shared/judge-run";
import { applyStandingApproval } from "../standing/shared/standing-approval";
import { approvalDigest } from "./approval-digest";

/**
 * Creates or replaces the approval request of a locked, waiting run. A policy or a standing approval may decide it at
 * once. `auditAs` is the action under which to log the request with its digest, before any such decision.
 */
export async function openApproval(
  tx: Db,
  { id }: { id: string },
  preview: Preview,
  auditAs?: string,
): Promise<OpenedRequest> {
  // Read again, since the policy may have changed while a worker held the run.
  const run = await unsafeGetDetailedRun(tx, id);
  const verdict = await judgeRun(tx, run, preview);
  if (runsUnasked(run.version, verdict)) {
    await recordRuleUses(tx, run, verdict);
    await moveRun(tx, run, "queued");
    return { status: "queued", digest: null };
  }
  if (auditAs)
    await recordAudit(tx, SKILLYARD, auditAs, {
      ...auditScopeOf(run),
      after: {
        status: "waiting_approval",
        digest: approvalDigest(run, preview, verdict.rule),
        complete: preview.complete,
        effects: preview.effects.length,
        ...(preview.round && { round: preview.round }),
        ...(preview.journalDigest && { journalDigest: preview.journalDigest }),
      },
    });
  const opened = await applyVerdict(tx, run, preview, verdict);
  if (opened.status !== "waiting_approval") return opened;
  if (run.scheduleId && (await applyStandingApproval(tx, id))) return { ...opened, status: "queued" };
  await notifyApprovers(tx, id);
  return opened;
}

/** Stores a locked, running run's preview, and asks for approval, the first time or again. */
export async function endPreview(tx: Db, run: StoredRun, preview: Preview): Promise<void> {
  // Starting again after a pause is not another attempt.
  const changes = preview.round
    ? { attempts: Prisma.sql`attempts - 1`, log: await readLogParts(tx, run.id) }
    : { log: "" };
  await moveRun(tx, run, "waiting_approval", { kind: run.pins ? "chain" : "skill", ...changes });
  await openApproval(tx, run, preview, "runs.preview");
}
