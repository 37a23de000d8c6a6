import type { JsonObject } from "@/lib/base/json";
import type { Adjustment } from "@/lib/bundle/prepare-input";
import { databaseNow, type Prisma, type Transaction } from "@/lib/infra/database";
import { can } from "@/lib/kernel/access";
import type { Person } from "@/lib/kernel/actor";
import { withSkill } from "@/lib/registry/versions";
import type { Failure } from "@/lib/sandbox/failure";

import type { Preview } from "./approval-rule";
import type { FallbackUsed, RunResult } from "./result";
import { isFinal, type RunStatus } from "./status";

const person = { select: { name: true, email: true } } as const;

const withDetails = {
  include: {
    version: withSkill,
    requester: person,
    token: { select: { name: true } },
    approval: { include: { decider: person } },
    effects: { orderBy: { id: "asc" } },
    refusedCalls: { orderBy: { id: "asc" } },
    files: { orderBy: { id: "asc" } },
  },
} as const;

type Row = Prisma.RunGetPayload<typeof withDetails>;

export type StoredRun = Omit<Row, "input" | "adjustments" | "result" | "error" | "fallback" | "approval"> & {
  approval: (Omit<NonNullable<Row["approval"]>, "preview"> & { preview: Preview }) | null;
  namespace: string;
  input: JsonObject;
  adjustments: Adjustment[];
  fallback: FallbackUsed | null;
  result: RunResult | null;
  error: Failure | null;
};

/** Null for a run that is neither this person's own nor theirs to oversee, so that it answers as missing. */
export async function findRun(db: Transaction, id: string, reader: Person): Promise<StoredRun | null> {
  const run = await unsafeFindRun(db, id);
  return run && (run.requesterId === reader.id || can(reader, "runs.readAll", run.namespace)) ? run : null;
}

export async function unsafeFindRun(db: Transaction, id: string): Promise<StoredRun | null> {
  const run = await db.run.findUnique({ where: { id }, ...withDetails });
  if (!run) return null;
  return {
    ...run,
    namespace: run.version.skill.namespace,
    approval: run.approval && { ...run.approval, preview: JSON.parse(run.approval.preview) as Preview },
    input: JSON.parse(run.input) as JsonObject,
    adjustments: JSON.parse(run.adjustments) as Adjustment[],
    fallback: JSON.parse(run.fallback ?? "null") as FallbackUsed | null,
    result: JSON.parse(run.result ?? "null") as RunResult | null,
    error: JSON.parse(run.error ?? "null") as Failure | null,
  };
}

export async function unsafeGetRun(db: Transaction, id: string): Promise<StoredRun> {
  const run = await unsafeFindRun(db, id);
  if (!run) throw new Error(`${id} is gone`);
  return run;
}

/** Everything that changes a run's status takes this first, and so reads a status that holds until it commits. */
export async function lockRun(tx: Transaction, id: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM runs WHERE id = ${id} FOR NO KEY UPDATE`;
}

/** Moves a locked run. Whatever its new status, an earlier lease ends. */
export async function moveRun(
  tx: Transaction,
  id: string,
  status: RunStatus,
  changes: Prisma.RunUpdateManyMutationInput = {},
): Promise<void> {
  const finishedAt = isFinal(status) ? await databaseNow(tx) : null;
  await tx.run.updateMany({
    where: { id },
    data: { status, finishedAt, leaseId: null, leaseUntil: null, ...changes },
  });
}

/** What an audit row says of where a run belongs. */
export function auditScopeOf(run: StoredRun) {
  return { target: run.id, namespace: run.namespace, skill: run.skillId };
}
