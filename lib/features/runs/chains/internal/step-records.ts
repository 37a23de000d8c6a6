// A chain keeps a record of each step, and updates it when the step's run changes status.

import { validateAgainst } from "@/lib/engine/bundle/schema/schema";
import { failure, type Failure } from "@/lib/engine/sandbox/failure";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { describeFields } from "@/lib/platform/errors/errors";
import { inEnglish } from "@/lib/platform/messages/translator";

import { isFinal, type RunStatus } from "../../lifecycle/status";
import { toErrorColumns } from "../../shared/stored-fields";
import { unsafeGetRun } from "../../shared/stored-run";
import { isStepPending, type StepRecord } from "../progress";

type Row = StepRecord & { current: RunStatus | null; isOverdue: boolean | null };

/** Updates a locked chain's step records from their runs, and returns them by step id. */
export async function refreshStepRecords(tx: Db, chainId: string): Promise<Map<string, StepRecord>> {
  const rows = await tx.$queryRaw<Row[]>`
    SELECT id, run_id AS "runId", status::text, problem AS error, error_code AS "errorCode", late, NULL AS "dueAt", due_at <= clock_timestamp() AS "isOverdue",
      CASE WHEN status IN ('waiting_approval', 'queued', 'running')
        THEN (SELECT status::text FROM runs WHERE runs.id = run_id) END AS current
    FROM chain_steps WHERE chain_id = ${chainId}`;
  const records = new Map<string, StepRecord>();
  for (const { current, isOverdue, ...record } of rows) {
    records.set(record.id, record);
    if (!isStepPending(record) || (current === record.status && !isOverdue)) continue;
    const status = current!;
    const error = isFinal(status) && status !== "succeeded" ? await findStepError(tx, record) : null;
    await updateStepRecord(tx, chainId, record, {
      status,
      ...toErrorColumns(error),
      late: !isFinal(status) && isOverdue === true,
    });
  }
  return records;
}

export async function updateStepRecord(
  tx: Db,
  chainId: string,
  record: StepRecord,
  changes: Partial<StepRecord>,
): Promise<void> {
  await tx.chainStep.updateMany({ where: { chainId, id: record.id }, data: changes });
  Object.assign(record, changes);
}

/** Why a finished step has no usable result. A fallback's data is usable if it matches the skill's `returns`. */
export async function findStepError(tx: Db, { id, runId }: StepRecord): Promise<Failure | null> {
  const { status, result, error, approval, version, cancelledBy, cancelReason } = await unsafeGetRun(
    tx,
    runId!,
  );
  const say = (what: string) => failure("step_failed", `Step ${id} ${what}`);
  if (status === "degraded" && result!.data !== null) {
    const { returns } = manifestOf(version);
    const errors = returns ? validateAgainst(returns, result!.data) : [];
    return errors.length > 0
      ? say(`failed, and its fallback's result doesn't match "returns": ${describeFields(errors)}.`)
      : null;
  }
  if (error)
    return say(
      `stopped${status === "failed" ? "" : ` (${status.replace("_", " ")})`}: ${inEnglish(error.message)}`,
    );
  if (status === "rejected" && !approval!.decider) return say(`was denied. ${approval!.reason}`);
  if (status === "rejected") return say(`was rejected by ${approval!.decider!.name}: “${approval!.reason}”`);
  if (status === "expired") return say("expired, as nobody decided it in time.");
  if (!cancelledBy) return say("was cancelled.");
  return say(`was cancelled by ${cancelledBy}${cancelReason ? `: “${inEnglish(cancelReason)}”` : "."}`);
}
