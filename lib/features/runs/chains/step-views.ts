// A chain's steps for readers. Each status comes from the step's run, because the chain's own record may be behind.

import { z } from "zod";

import { stepSkillReference, type Step } from "@/lib/engine/bundle/manifest/chain";
import type { EffectRow, Db } from "@/lib/platform/database/database";
import { groupBy } from "@/lib/platform/group-by";
import { readNullable } from "@/lib/platform/json/stored-json";

import { isUnsuccessful } from "../lifecycle/status";
import { runError, runErrorView, runResult } from "../shared/stored-fields";
import { hasStepResult, isStepMissing, statusOfStep, type StepRecord, STEP_STATUSES } from "./progress";

export const stepView = z.object({
  id: z.string(),
  status: z.enum(STEP_STATUSES),
  /** Null if the step never started. */
  run: z.string().nullable(),
  skill: z.string(),
  needs: z.array(z.string()),
  /** The conditions under which the step runs. */
  when: z.array(z.string()),
  group: z.string().nullable(),
  windowSeconds: z.number().nullable(),
  optional: z.boolean(),
  /** The step's run is from before the chain was resumed. */
  reused: z.boolean(),
  /** The step missed its window. Any result that came afterwards is `lateResult`. */
  late: z.boolean(),
  lateResult: runResult.nullable(),
  /** Why the step gave no result. */
  error: runErrorView.nullable(),
  startedAt: z.date().nullable(),
  finishedAt: z.date().nullable(),
});

export type StepView = z.output<typeof stepView>;

export interface ChainDetails {
  steps: z.input<typeof stepView>[];
  /** The optional steps that gave no result. */
  missing: string[];
  effects: EffectRow[];
  /** The effects of steps that later failed. A resume would run those steps again. */
  unfinishedEffects: EffectRow[];
}

export async function loadChainDetails(
  db: Db,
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
  const runIds = await unsafeListChildRunIds(db, chainId);
  const inner = groupBy(
    await db.chainStep.findMany({ where: { chainId: { in: runIds } } }),
    (row) => row.chainId,
  );
  const effects = await db.effect.findMany({
    where: { runId: { in: runIds } },
    include: { run: { select: { status: true } } },
    orderBy: { id: "asc" },
  });
  return {
    steps: steps.map((step) => {
      const record = records.get(step.id);
      const { run = null, runId = null, late = false, error = null } = record ?? {};
      return {
        ...step,
        skill: stepSkillReference(step, namespace),
        status: run?.status ?? statusOfStep(record),
        run: runId,
        reused: run !== null && run.parentId !== chainId,
        late,
        lateResult: readNullable(runResult, lateRuns.find(({ id }) => id === runId)?.result ?? null),
        error: readNullable(runError, error),
        startedAt: run?.startedAt ?? null,
        finishedAt: run?.finishedAt ?? null,
      };
    }),
    missing: [
      ...steps
        .filter(({ id, optional }) => optional && records.has(id) && isStepMissing(records.get(id)!))
        .map(({ id }) => id),
      ...missingWithin(rows, inner),
    ],
    effects,
    unfinishedEffects: effects.filter(
      ({ performed, outcome, run }) => performed && outcome !== "failed" && isUnsuccessful(run.status),
    ),
  };
}

/** The missing steps of nested chains, as paths of step ids. */
function missingWithin(records: StepRecord[], inner: Map<string, StepRecord[]>): string[] {
  return records.filter(hasStepResult).flatMap(({ id, runId }) => {
    const steps = inner.get(runId!) ?? [];
    const missing = [...steps.filter(isStepMissing).map((step) => step.id), ...missingWithin(steps, inner)];
    return missing.map((path) => `${id}/${path}`);
  });
}

/** The runs that this run started or reuses, at any depth. */
export async function unsafeListChildRunIds(db: Db, id: string): Promise<string[]> {
  const rows = await db.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE within AS (
      SELECT ${id}::text AS id UNION SELECT child.id FROM within, LATERAL (
        SELECT id FROM runs WHERE parent_id = within.id
        UNION SELECT run_id FROM chain_steps WHERE chain_id = within.id AND run_id IS NOT NULL
      ) AS child
    ) SELECT id FROM within WHERE id <> ${id}`;
  return rows.map((row) => row.id);
}
