import { notify } from "@/lib/features/notifications/shared/notify";
import { endRun } from "@/lib/features/runs/lifecycle/end-run";
import { requesterAsRecipient } from "@/lib/features/runs/shared/requester";
import type { Preview } from "@/lib/features/runs/shared/stored-fields";
import { auditScopeOf, type DetailedRun } from "@/lib/features/runs/shared/stored-run";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { type Message, msg } from "@/lib/platform/messages/message";
import { withoutWording, writeMessage } from "@/lib/platform/messages/stored";

import { recordRuleUses } from "../policies/shared/daily-limits";
import type { PolicyVerdict } from "../policies/shared/evaluate-policy";
import { approveRun } from "../shared/approve-run";
import { saveRequest } from "./save-request";

export interface OpenedRequest {
  status: "waiting_approval" | "queued" | "rejected";
  digest: string | null;
}

const STATUSES: Partial<Record<PolicyVerdict["outcome"], OpenedRequest["status"]>> = {
  allow: "queued",
  deny: "rejected",
};

/** Stores a locked, waiting run's request under the verdict's rule, and allows or denies the run if the rule does. */
export async function applyVerdict(
  tx: Db,
  run: DetailedRun,
  preview: Preview,
  verdict: PolicyVerdict,
): Promise<OpenedRequest> {
  const { outcome, rule, reason, hasFailed } = verdict;
  const digest = await saveRequest(tx, run, preview, rule);
  await recordRuleUses(tx, run, verdict);
  const status = STATUSES[outcome] ?? "waiting_approval";
  // The second case is a run whose policy has been removed.
  if (rule || run.approval?.rule)
    await recordAudit(tx, SKILLYARD, "runs.applyPolicy", {
      ...auditScopeOf(run),
      after: {
        status,
        outcome,
        rule,
        ...(reason && { denial: withoutWording(reason), hasFailed }),
        digest,
        round: preview.round ?? 1,
        // The run needed no approval when it was requested, so the evidence export finds it by this event.
        ...(run.status === "queued" && !run.approval && { needsApproval: true }),
      },
    });

  if (outcome === "allow") await approveRun(tx, run, { deciderId: null, decidedAt: await databaseNow(tx) });
  else if (outcome === "deny") await denyRun(tx, run, reason);
  return { status, digest };
}

async function denyRun(tx: Db, run: DetailedRun, reason: Message | null): Promise<void> {
  const data = {
    decision: "reject",
    decidedAt: await databaseNow(tx),
    reason: writeMessage(reason),
  } as const;
  await tx.approval.update({ where: { runId: run.id }, data });
  await tx.journal.deleteMany({ where: { runId: run.id } });
  await endRun(tx, run, { status: "rejected" }, { audit: false });
  await notify(tx, [requesterAsRecipient(run)], {
    kind: "approval_decided",
    namespace: run.namespace,
    title: msg("your_run_denied", "An approval policy denied your run of {skill}", { skill: run.skillId }),
    sharedTitle: msg("users_run_denied", "An approval policy denied {requester}'s run of {skill}", {
      requester: run.requester.name,
      skill: run.skillId,
    }),
    body: reason,
    link: `/runs/${run.id}`,
  });
}
