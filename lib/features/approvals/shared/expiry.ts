import { notify } from "@/lib/features/notifications/shared/notify";
import { advanceChains } from "@/lib/features/runs/chains/advance-chain";
import { endRun } from "@/lib/features/runs/lifecycle/end-run";
import { requesterAsRecipient } from "@/lib/features/runs/shared/requester";
import { auditScopeOf, unsafeLockRun } from "@/lib/features/runs/shared/stored-run";
import { database, type Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { logFault } from "@/lib/platform/log";
import { msg, sentences } from "@/lib/platform/messages/message";

/** Reading a run calls this for that run and its steps, so that expiry needs no worker. Returns whether any was overdue. */
export async function expireIfOverdue(runIds: string[]): Promise<boolean> {
  const overdue = await findOverdueRuns(database(), runIds);
  for (const { id } of overdue)
    await database()
      .$transaction((tx) => expireRun(tx, id))
      .then(() => advanceChains(id))
      .catch((error: unknown) => logFault(error, { run: id }));
  return overdue.length > 0;
}

export function findOverdueRuns(db: Db, among: string[] | null = null): Promise<{ id: string }[]> {
  return db.$queryRaw`
    SELECT r.id FROM runs r JOIN approvals a ON a.run_id = r.id
    WHERE r.status = 'waiting_approval' AND a.decision IS NULL AND a.expires_at <= now()
      AND (${among}::text[] IS NULL OR r.id = ANY(${among}::text[]))`;
}

export async function expireRun(tx: Db, id: string): Promise<void> {
  const run = await unsafeLockRun(tx, id);
  if (run.status !== "waiting_approval" || run.approval?.decision) return;
  await endRun(tx, run, { status: "expired" }, { audit: false });
  await notify(tx, [requesterAsRecipient(run)], {
    kind: "approval_decided",
    namespace: run.namespace,
    title: msg("your_request_expired", "Your request to run {skill} expired", { skill: run.skillId }),
    sharedTitle: msg("users_request_expired", "{requester}'s request to run {skill} expired", {
      requester: run.requester.name,
      skill: run.skillId,
    }),
    body: sentences(
      run.approval?.preview.round
        ? msg(
            "expired_after_pause",
            "The run paused for another approval, and that request expired. Effects that had already happened were not undone.",
          )
        : msg("expired_before_start", "The approval request expired. Nothing was run."),
      run.trigger === "step"
        ? msg("expired_see_chain", "Open the chain's run to see what is left to do.")
        : msg("expired_request_again", "You can request approval again from the run's page."),
    ),
    link: `/runs/${run.trigger === "step" ? run.parentId : id}`,
  });
  await recordAudit(tx, SKILLYARD, "runs.expire", {
    ...auditScopeOf(run),
    before: { status: run.status },
    after: { status: "expired" },
  });
}
