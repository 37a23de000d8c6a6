import { stepsByName } from "@/lib/bundle/chain/chain";
import type { Transaction } from "@/lib/infra/database";
import { manifestOf } from "@/lib/registry/versions";
import type { RunRequest } from "@/lib/runs/request-run";
import { isFinal, isUnsuccessful } from "@/lib/runs/status";
import { type BareRun, unsafeGetBareRun } from "@/lib/runs/stored-run";

import { hasArrived, type StepRecord } from "./progress";

/** The request that takes up a chain where it stopped: the same version and input, and the steps that need not run again. */
export async function resumptionOf(tx: Transaction, earlier: BareRun): Promise<RunRequest> {
  const { steps } = manifestOf(earlier.version).chain!;
  const named = stepsByName(steps);
  const rows = await tx.chainStep.findMany({
    where: { chainId: earlier.id },
    omit: { chainId: true },
    include: { run: { select: { status: true } } },
  });
  const kept: StepRecord[] = [];
  // What a finished step was built on stays as that step found it, even if it was missing.
  const builtOn = new Set<string>();
  for (const step of steps.toReversed()) {
    const row = rows.find(({ id }) => id === step.id);
    if (!row) continue;
    const { run, ...record } = row;
    const hasSinceArrived = run?.status === "succeeded" && !builtOn.has(step.id);
    const isStillGoing = run !== null && !isFinal(run.status);
    if (!hasSinceArrived && !isStillGoing && !hasArrived(record) && !builtOn.has(step.id)) continue;
    kept.push(hasSinceArrived ? { ...record, status: "succeeded", late: false, problem: null } : record);
    for (const { id } of step.needs.flatMap((name) => named.get(name)!)) builtOn.add(id);
  }
  const { id, version, pinned, input, dryRun, taskId, originId } = earlier;
  return { version, pinned, input, dryRun, taskId, originId, resumedFrom: id, kept };
}

/** Where a resumed chain's step was itself a chain that stopped, that one is resumed too. */
export async function findResumption(
  tx: Transaction,
  chainId: string,
  stepId: string,
): Promise<RunRequest | null> {
  // An earlier resume may have stopped before it came to this step.
  for (let id: string | null = chainId; id; id = (await unsafeGetBareRun(tx, id)).resumedFrom) {
    const record = await tx.chainStep.findUnique({ where: { chainId_id: { chainId: id, id: stepId } } });
    if (!record?.runId) continue;
    const inner = await unsafeGetBareRun(tx, record.runId);
    return inner.pins && isUnsuccessful(inner.status) ? resumptionOf(tx, inner) : null;
  }
  return null;
}
