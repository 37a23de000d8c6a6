import { expireIfOverdue } from "@/lib/features/approvals/shared/expiry";
import type { Db } from "@/lib/platform/database/database";
import type { Context } from "@/lib/platform/kernel/operation";

import { unsafeListChildRunIds } from "../chains/step-views";
import { auditRunRead, findRun } from "../shared/run-access";
import type { DetailedRun } from "../shared/stored-run";

/** Authorizes and audits the read. An overdue request expires first, so that expiry needs no worker. */
export async function readRun(
  id: string,
  { db, authorize, person }: Context & { db: Db },
): Promise<DetailedRun> {
  const run = await authorize(findRun(db, id, person));
  await auditRunRead(db, person, run);
  const isWaiting = [run, ...run.steps].some(({ status }) => status === "waiting_approval");
  const hasExpired = isWaiting && (await expireIfOverdue([id, ...(await unsafeListChildRunIds(db, id))]));
  return hasExpired ? (await findRun(db, id, person))! : run;
}
