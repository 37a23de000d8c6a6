// A chain keeps a record of each step, and updates it when the step's run changes status.

import { validateAgainst } from "@/lib/engine/bundle/schema/schema";
import { failure, type Failure } from "@/lib/engine/sandbox/failure";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";
import { type Message, msg } from "@/lib/platform/messages/message";

import { isFinal, type RunStatus } from "../../lifecycle/status";
import { describeMismatch } from "../../shared/result";
import { toErrorColumns } from "../../shared/stored-fields";
import { type StoredRun, unsafeGetRun } from "../../shared/stored-run";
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
  const run = await unsafeGetRun(tx, runId!);
  if (run.status !== "degraded" || run.result!.data === null)
    return failure("step_failed", describeStop(id, run));
  const { returns } = manifestOf(run.version);
  const errors = returns ? validateAgainst(returns, run.result!.data) : [];
  if (errors.length === 0) return null;
  return failure(
    "step_failed",
    msg(
      "step_fallback_mismatch",
      "Step {step} failed, and its fallback's result doesn't match \"returns\": {problems}",
      { step: id, problems: describeMismatch(errors) },
    ),
  );
}

function describeStop(
  step: string,
  { status, error, approval, cancelledBy, cancelReason }: StoredRun,
): Message {
  if (error)
    return msg(
      "step_stopped",
      "Step {step} {status, select, failed {failed} timed_out {timed out} lost {was lost} degraded {failed, and its fallback returned no data} rejected {was rejected} expired {expired} cancelled {was cancelled} other {stopped}}: {cause}",
      { step, status, cause: error.message },
    );
  if (status === "rejected") {
    const [decider, reason] = [approval!.decider, approval!.reason ?? ""];
    return decider
      ? msg("step_rejected", "Step {step} was rejected by {name}: “{reason}”", {
          step,
          name: decider.name,
          reason,
        })
      : msg("step_denied", "Step {step} was denied. {reason}", { step, reason });
  }
  if (status === "expired")
    return msg("step_expired", "The approval request for step {step} expired.", { step });
  if (!cancelledBy) return msg("step_cancelled", "Step {step} was cancelled.", { step });
  const params = { step, name: cancelledBy };
  return cancelReason
    ? msg("step_cancelled_with_reason", "Step {step} was cancelled by {name}: “{reason}”", {
        ...params,
        reason: cancelReason,
      })
    : msg("step_cancelled_by", "Step {step} was cancelled by {name}.", params);
}
