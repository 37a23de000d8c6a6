import { z } from "zod";

import { referenceOf, type Step } from "@/lib/bundle/chain/chain";
import type { Effect, Transaction } from "@/lib/infra/database";
import type { RunResult } from "@/lib/runs/result";
// A chain's steps as its readers see them: as their runs are now, and not as the chain last recorded them.
import { failureView, resultView } from "@/lib/runs/result-views";
import type { Failure } from "@/lib/sandbox/failure";

import { isMissing, statusOfStep, STEP_STATUSES } from "./progress";

export const stepView = z.object({
  id: z.string(),
  status: z.enum(STEP_STATUSES),
  /** Null if it never started. */
  run: z.string().nullable(),
  skill: z.string(),
  needs: z.array(z.string()),
  group: z.string().nullable(),
  windowSeconds: z.number().nullable(),
  optional: z.boolean(),
  /** Its run is from before the chain was resumed. */
  reused: z.boolean(),
  /** It missed its window. What it gave all the same is `lateResult`. */
  late: z.boolean(),
  lateResult: resultView.nullable(),
  /** Why it handed nothing over. */
  error: failureView.nullable(),
  startedAt: z.date().nullable(),
  finishedAt: z.date().nullable(),
});

export type StepView = z.output<typeof stepView>;

export interface ChainDetails {
  steps: StepView[];
  /** The optional steps that it went on without. */
  missing: string[];
  effects: Effect[];
}

export async function loadChainDetails(
  db: Transaction,
  { id: chainId, namespace }: { id: string; namespace: string },
  steps: Step[],
): Promise<ChainDetails> {
  const rows = await db.chainStep.findMany({
    where: { chainId },
    include: { run: { select: { status: true, parentId: true, startedAt: true, finishedAt: true } } },
  });
  const records = new Map(rows.map((row) => [row.id, row]));
  const lateIds = rows.flatMap(({ late, runId }) => (late ? [runId!] : []));
  const lateRuns =
    lateIds.length > 0
      ? await db.run.findMany({ where: { id: { in: lateIds } }, select: { id: true, result: true } })
      : [];
  const runIds = await unsafeRunsWithin(db, chainId);
  return {
    steps: steps.map((step) => {
      const record = records.get(step.id);
      const { run = null, runId = null, late = false, problem = null } = record ?? {};
      return {
        ...step,
        skill: referenceOf(step, namespace),
        status: run?.status ?? statusOfStep(record),
        run: runId,
        reused: run !== null && run.parentId !== chainId,
        late,
        lateResult: JSON.parse(lateRuns.find(({ id }) => id === runId)?.result ?? "null") as RunResult | null,
        error: JSON.parse(problem ?? "null") as Failure | null,
        startedAt: run?.startedAt ?? null,
        finishedAt: run?.finishedAt ?? null,
      };
    }),
    missing: steps
      .filter(({ id, optional }) => optional && records.has(id) && isMissing(records.get(id)!))
      .map(({ id }) => id),
    effects: await db.effect.findMany({ where: { runId: { in: runIds } }, orderBy: { id: "asc" } }),
  };
}

/** The runs that this one started, and theirs. */
export async function unsafeRunsWithin(db: Transaction, id: string): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE within AS (
      SELECT id FROM runs WHERE parent_id = ${id} UNION ALL SELECT r.id FROM runs r JOIN within ON r.parent_id = within.id
    ) SELECT id FROM within`;
  return rows.map((row) => row.id);
}
