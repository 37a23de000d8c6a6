// The instance kept running after its backup was taken, so work that is pending in the backup may have been done since.

import { failure } from "@/lib/engine/sandbox/failure";
import { markHistoriesRestored } from "@/lib/features/agents/marketplace/shared/mark-restored";
import { endStandingApproval } from "@/lib/features/approvals/standing/shared/standing-approval";
import { skipMissedReports } from "@/lib/features/insights/reports/shared/report-schedule";
import { notify } from "@/lib/features/notifications/shared/notify";
import { endRun } from "@/lib/features/runs/lifecycle/end-run";
import { UNFINISHED } from "@/lib/features/runs/lifecycle/status";
import { requesterAsRecipient } from "@/lib/features/runs/shared/requester";
import { unsafeGetRun } from "@/lib/features/runs/shared/stored-run";
import { endMessages, WORKER_STOPPED } from "@/lib/features/tryouts/shared/end-messages";
import { database, type Db } from "@/lib/platform/database/database";
import { saveInstanceValue } from "@/lib/platform/database/instance-values";
import { readStored } from "@/lib/platform/json/stored-json";
import { COMMAND_LINE } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { CLOSED_KEY } from "@/lib/platform/kernel/closed";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import { restoredBackup } from "../internal/restored-backup";

/** An instance value that commits with the restored rows, and stays until `finishRestore` has run. */
export const RESTORE_KEY = "unfinished restore";

/** How many of each kind of pending work a restore stopped. */
export type StoppedCounts = {
  runs: number;
  schedules: number;
  standingApprovals: number;
  deliveries: number;
};

const EVALUATION_RESTORED = msg("evaluation_restored", "Skillyard was restored from a backup.");

const DAY_MS = 86_400_000;

/**
 * Stops all that could be sent twice, and closes the instance. Whatever opens the database calls this first, so that
 * no worker starts on a restore that was killed just after its rows were in. Null if there is none to finish.
 */
export function finishRestore(): Promise<StoppedCounts | null> {
  return database().$transaction(
    async (tx) => {
      const [stored] = await tx.$queryRaw<{ value: string }[]>`
        DELETE FROM instance_facts WHERE name = ${RESTORE_KEY} RETURNING value`;
      if (!stored) return null;
      const stopped = {
        runs: await markRunsLost(tx),
        schedules: await pauseSchedules(tx),
        standingApprovals: await endStandingApprovals(tx),
        deliveries: await failDeliveries(tx),
      };
      // A pending skill audit is dropped, since generating it would send its emails and webhook posts again.
      await tx.report.deleteMany({ where: { madeAt: null } });
      await skipMissedReports(tx);
      // An upload link works once, and may have been used since the backup.
      // Their job then deletes them, with their files.
      await tx.upload.updateMany({ data: { expiresAt: new Date(0) } });
      // So do an app's code and refresh token. Apps sign in again.
      await tx.oAuthSecret.deleteMany({ where: { kind: { not: "access" } } });
      // Nobody is waiting for these answers any more, and they would cost tokens.
      await endMessages(tx, {}, "failed", WORKER_STOPPED);
      await tx.evaluation.updateMany({
        where: { status: "running" },
        data: { status: "stopped", reason: writeMessage(EVALUATION_RESTORED) },
      });
      await markHistoriesRestored(tx);
      await forgetOldCluster(tx);
      await saveInstanceValue(tx, CLOSED_KEY, stored.value);

      const { name, ...backup } = readStored(restoredBackup, stored.value);
      await recordAudit(tx, COMMAND_LINE, "backups.restore", { target: name, after: { ...backup, stopped } });
      return stopped;
    },
    { timeout: DAY_MS },
  );
}

/** Ends chains as well as their steps, so that no chain starts another step. */
async function markRunsLost(tx: Db): Promise<number> {
  const error = failure(
    "worker_lost",
    msg(
      "run_lost_in_restore",
      "This run was unfinished in the restored backup. It may have continued after the backup was taken, and had effects that are not listed here.",
    ),
  );
  const unfinished = await tx.run.findMany({
    where: { status: { in: [...UNFINISHED] } },
    select: { id: true },
  });
  for (const { id } of unfinished) {
    const run = await unsafeGetRun(tx, id);
    await endRun(tx, run, { status: "lost", error });
    if (run.parentId) continue;
    const title = msg("restore_run_lost", "Your run of {skill} was lost", { skill: run.skillId });
    await notify(tx, [requesterAsRecipient(run)], {
      namespace: run.namespace,
      title,
      body: error.message,
      link: `/runs/${id}`,
    });
  }
  return unfinished.length;
}

async function pauseSchedules(tx: Db): Promise<number> {
  const active = await tx.schedule.updateManyAndReturn({
    where: { nextAt: { not: null } },
    data: { nextAt: null },
    select: { id: true, name: true, ownerId: true, skill: { select: { namespace: true } } },
  });
  for (const { id, name, ownerId, skill } of active) {
    await notify(tx, [ownerId], {
      namespace: skill.namespace,
      title: msg("restore_schedule_paused", "Your schedule {name} was paused", { name }),
      body: msg(
        "restore_resume_schedule",
        "Skillyard was restored from a backup. Resume the schedule if you still need it.",
      ),
      link: `/schedules/${id}`,
    });
  }
  return active.length;
}

/** Any of them may have been used up or revoked since the backup. */
async function endStandingApprovals(tx: Db): Promise<number> {
  const standing = await tx.standingApproval.findMany({
    where: { revokedAt: null },
    select: { scheduleId: true },
  });
  await tx.schedule.updateMany({
    where: { partialApproval: { not: null } },
    data: { partialApproval: null },
  });
  for (const { scheduleId } of standing) await endStandingApproval(tx, scheduleId);
  return standing.length;
}

async function failDeliveries(tx: Db): Promise<number> {
  const cause = writeMessage(
    msg(
      "delivery_restored",
      "This notification was pending in the restored backup, and may already have been sent.",
    ),
  );
  const { count } = await tx.delivery.updateMany({
    where: { status: "pending" },
    data: { status: "failed", cause, dueAt: null },
  });
  return count;
}

async function forgetOldCluster(tx: Db): Promise<void> {
  await tx.worker.deleteMany();
  await tx.jobLock.deleteMany();
  await tx.jobStatus.deleteMany();
  // The trigger then stamps each skill with a transaction id from this Postgres cluster.
  await tx.$executeRaw`UPDATE skills SET changed_in = 0`;
}
