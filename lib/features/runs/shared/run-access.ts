// Who may read a run, and how much of it.

import type { Failure } from "@/lib/engine/sandbox/failure";
import { findLapsedDecisions } from "@/lib/features/approvals/shared/lapsed-decisions";
import { Prisma, type Db } from "@/lib/platform/database/database";
import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { recordRead } from "@/lib/platform/kernel/audit";
import { msg } from "@/lib/platform/messages/message";

import { lockRun } from "../lifecycle/transitions";
import { auditScopeOf, type DetailedRun, type StoredRun, unsafeFindRun } from "./stored-run";

export function visibleRuns(person: Person): Prisma.RunWhereInput {
  return {
    OR: [
      { skill: { namespace: { in: namespacesWhere(person, "runs.readAll") } } },
      { skill: { namespace: { in: namespacesWhere(person, "runs.readOwn") } }, requesterId: person.id },
    ],
  };
}

/** Null if the reader may not see the run, so that it answers as not found. */
export async function findRun(db: Db, id: string, reader: Person): Promise<DetailedRun | null> {
  const run = await unsafeFindRun(db, id);
  // The reader's own run is left to `authorize`, whose refusal names the missing role.
  if (!run || (run.requesterId !== reader.id && !mayRead(reader, run))) return null;
  const mayLapse = run.status === "waiting_approval" || run.status === "queued";
  return {
    ...redactFor(reader, run),
    lapsedDecisionIds: await findLapsedDecisions(db, mayLapse ? [run] : []),
  };
}

export function lockAndFindRun(tx: Db, id: string, reader: Person): Promise<DetailedRun | null> {
  return lockRun(tx, id).then(() => findRun(tx, id, reader));
}

export function mayRead(reader: Person, run: Pick<StoredRun, "requesterId" | "namespace">): boolean {
  return can(reader, run.requesterId === reader.id ? "runs.readOwn" : "runs.readAll", run.namespace);
}

export function mayReadSteps(reader: Person, { requesterId, pins }: StoredRun): boolean {
  return Object.values(pins ?? {}).every(
    (pin) => "refusal" in pin || mayRead(reader, { requesterId, namespace: pin.namespace }),
  );
}

/** Removes whatever came from runs that the reader may not see. */
export function redactFor(reader: Person, run: DetailedRun): DetailedRun {
  const earlierEffects = run.earlierEffects.filter((effect) => mayRead(reader, effect));
  return { ...(mayReadSteps(reader, run) ? run : withoutStepOutputs(run)), earlierEffects };
}

/** A chain's output is built from its steps' outputs, so only someone who may see every step gets it. */
function withoutStepOutputs(run: DetailedRun): DetailedRun {
  const redacted = (error: Failure | null) =>
    error && {
      ...error,
      message: msg("chain_steps_hidden", "You don't have permission to see some of this chain's steps."),
    };
  return {
    ...run,
    result: null,
    notices: [],
    error: redacted(run.error),
    effects: [],
    unfinishedEffects: [],
    files: run.files.filter(({ kind }) => kind === "input"),
    steps: run.steps.map((step) => ({ ...step, lateResult: null, error: redacted(step.error) })),
  };
}

/** Call this in every operation that shows a run's input, result or files. */
export async function auditRunRead(db: Db, reader: Person, run: StoredRun): Promise<void> {
  if (run.requesterId !== reader.id)
    await recordRead(db, reader, "runs.read", {
      ...auditScopeOf(run),
      after: { requester: run.requester.email },
    });
}
