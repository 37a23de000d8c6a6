import { stepsByName } from "@/lib/engine/bundle/manifest/chain";
import { manifestOf } from "@/lib/features/registry/shared/versions";
import type { Db } from "@/lib/platform/database/database";

import type { RunRequest } from "../lifecycle/create-run";
import { isFinal, isUnsuccessful } from "../lifecycle/status";
import { toErrorColumns } from "../shared/stored-fields";
import { type StoredRun, unsafeGetRun } from "../shared/stored-run";
import { hasStepResult, type StepRecord } from "./progress";
import { unsafeListChildRunIds } from "./step-views";

/** The request that resumes a chain: the same version and input, and the steps whose results are reused. */
export async function buildResumeRequest(tx: Db, earlier: StoredRun): Promise<RunRequest> {
  const { steps } = manifestOf(earlier.version).chain!;
  const named = stepsByName(steps);
  const rows = await tx.chainStep.findMany({
    where: { chainId: earlier.id },
    omit: { chainId: true },
    include: { run: { select: { status: true } } },
  });
  const reusedSteps: StepRecord[] = [];
  // The steps that a reused step depends on are reused too, even those that gave no result.
  const dependencies = new Set<string>();
  // Reusing a result that the next step refused would only stop the chain in the same place.
  const unusable = new Set(earlier.error?.code === "invalid_output" ? steps.map(({ id }) => id) : []);
  for (const step of steps.toReversed()) {
    const row = rows.find(({ id }) => id === step.id);
    if (!row) continue;
    const { run, ...record } = row;
    const needs = step.needs.flatMap((name) => named.get(name)!);
    if (dependencies.has(step.id) || (run && !isFinal(run.status))) {
      reusedSteps.push(record);
    } else if (run?.status === "succeeded" || hasStepResult(record)) {
      if (unusable.has(step.id) && !(await hadEffect(tx, record.runId!))) continue;
      // The step may have finished after the chain last updated its record.
      reusedSteps.push({ ...record, status: run!.status, late: false, ...toErrorColumns(null) });
    } else {
      if (failedOnInput(record)) for (const { id } of needs) unusable.add(id);
      continue;
    }
    for (const { id } of needs) dependencies.add(id);
  }
  const { id, version, pinned, input, dryRun, taskId, originId, repeatOf } = earlier;
  const workspace = earlier.workspaceId !== null;
  return {
    version,
    pinned,
    input,
    dryRun,
    taskId,
    workspace,
    originId,
    repeatOf,
    resumedFrom: id,
    reusedSteps,
  };
}

function failedOnInput({ errorCode }: StepRecord): boolean {
  return errorCode === "invalid_handover" || errorCode === "precondition_failed";
}

async function hadEffect(tx: Db, runId: string): Promise<boolean> {
  const runIds = [runId, ...(await unsafeListChildRunIds(tx, runId))];
  return (await tx.effect.count({ where: { runId: { in: runIds }, performed: true } })) > 0;
}

/** If a step of a resumed chain is itself a chain that stopped, the inner chain is resumed too. */
export async function findNestedResume(tx: Db, chainId: string, stepId: string): Promise<RunRequest | null> {
  // An earlier resume may have stopped before it reached this step.
  for (let id: string | null = chainId; id; id = (await unsafeGetRun(tx, id)).resumedFrom) {
    const record = await tx.chainStep.findUnique({ where: { chainId_id: { chainId: id, id: stepId } } });
    if (!record?.runId) continue;
    const inner = await unsafeGetRun(tx, record.runId);
    return inner.kind === "chain" && isUnsuccessful(inner.status) ? buildResumeRequest(tx, inner) : null;
  }
  return null;
}
