// The effects of earlier attempts at the same work, which a resume or a repeat may repeat.

import { type EffectRow, Prisma, type Db } from "@/lib/platform/database/database";
import { type Message, msg, verbatim } from "@/lib/platform/messages/message";

type RunLineage = Pick<
  Prisma.RunGetPayload<object>,
  "id" | "number" | "originId" | "repeatOf" | "parentId" | "stepId" | "dryRun"
>;

export type EarlierEffect = Pick<EffectRow, "runId" | "capability" | "targets"> & {
  namespace: string;
  requesterId: string;
};

/** The id of the original run, which all its repeats refer to. */
export function firstAttemptOf({ repeatOf, originId }: RunLineage): string {
  return repeatOf ?? originId;
}

function findEffects(db: Db, ofRuns: Prisma.Sql): Promise<EarlierEffect[]> {
  return db.$queryRaw`
    SELECT r.id AS "runId", r.requester_id AS "requesterId", split_part(r.skill_id, '/', 1) AS namespace, e.capability, e.targets
    FROM effects e JOIN runs r ON r.id = e.run_id WHERE e.performed AND e.outcome IS DISTINCT FROM 'failed' AND ${ofRuns} ORDER BY e.id`;
}

const attemptsAt = (first: string) => Prisma.sql`(r.origin_id = ${first} OR r.repeat_of = ${first})`;

/** The effects of this run, its resumes and its repeats. */
export function unsafeEffectsOfAllAttempts(db: Db, run: RunLineage): Promise<EarlierEffect[]> {
  return findEffects(db, attemptsAt(firstAttemptOf(run)));
}

/** The effects of the runs that this run repeats or resumes. For a step, only those of the same step. */
export async function unsafeEarlierEffects(db: Db, run: RunLineage): Promise<EarlierEffect[]> {
  const { id, number, repeatOf, originId, parentId, stepId, dryRun } = run;
  if (dryRun) return [];
  const samePart = parentId
    ? Prisma.sql`r.parent_id IS NOT NULL AND r.step_id IS NOT DISTINCT FROM ${stepId}`
    : Prisma.sql`true`;
  const repeated = repeatOf
    ? await findEffects(
        db,
        Prisma.sql`${attemptsAt(repeatOf)} AND r.origin_id <> ${originId} AND r.number < ${number} AND ${samePart}`,
      )
    : [];
  if (!stepId) return repeated;
  const beforeResume = Prisma.sql`r.id <> ${id} AND r.id IN (
    WITH RECURSIVE earlier AS (
      SELECT resumed_from AS id FROM runs WHERE id = ${parentId}
      UNION ALL SELECT chain.resumed_from FROM runs chain JOIN earlier ON chain.id = earlier.id
    ) SELECT run_id FROM chain_steps s JOIN earlier ON s.chain_id = earlier.id WHERE s.id = ${stepId})`;
  return [...repeated, ...(await findEffects(db, beforeResume))];
}

export function summarizeEffects(effects: Pick<EffectRow, "capability" | "targets">[]): Message {
  const all = [...new Set(effects.map(({ capability, targets }) => `${capability}: ${targets.join(", ")}`))];
  const [listed, more] = [all.slice(0, 3).join("; "), all.length - 3];
  return more > 0
    ? msg("effects_partly_listed", "{listed}; and {more, number} more", { listed, more })
    : verbatim(listed);
}

/** A warning for a run's requester and approvers. Null if no effect can be repeated. */
export function describeRepetition({ stepId }: RunLineage, earlier: EarlierEffect[]): Message | null {
  if (earlier.length === 0) return null;
  const params = { run: earlier.at(-1)!.runId, effects: summarizeEffects(earlier) };
  return stepId
    ? msg(
        "step_may_repeat_effects",
        "An earlier attempt at this step, {run}, already performed effects ({effects}). This attempt starts from the beginning, and may repeat them.",
        params,
      )
    : msg(
        "run_may_repeat_effects",
        "An earlier attempt at this run, {run}, already performed effects ({effects}). This attempt starts from the beginning, and may repeat them.",
        params,
      );
}
