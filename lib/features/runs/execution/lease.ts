import { setTimeout as sleep } from "node:timers/promises";

import { database, isDatabaseUp, type Db, Prisma } from "@/lib/platform/database/database";
import { logFault } from "@/lib/platform/log";

export const LEASE_MS = 20_000;
const RETRY_MS = 250;
/** Leases are checked often, so that a cancelled run stops soon. A renewal is a write, and so is rarer. */
const [CHECK_MS, RENEW_AFTER_MS] = [500, 2000];

export const LEASE_END = Prisma.sql`clock_timestamp() + ${LEASE_MS} * interval '1 millisecond'`;

/** A worker's right to write to a run. It ends when the run's status changes, or when the worker stops renewing it. */
export interface Lease {
  runId: string;
  id: string;
}

export class LeaseLostError extends Error {}

const holds = (lease: Lease) => Prisma.sql`lease_id = ${lease.id} AND lease_until > clock_timestamp()`;

/** `withLease` for a single statement, which needs no transaction. `write` gets the condition to put on its run's row. */
export async function writeWithLease(lease: Lease, write: (onlyIf: Prisma.Sql) => Prisma.Sql): Promise<void> {
  const count = await retryAfterOutage(() => database().$executeRaw(write(holds(lease))));
  if (count === 0) throw new LeaseLostError();
}

/**
 * Runs `work` in a transaction with the run locked, and renews the lease. Throws if the lease has ended. `work` must be
 * safe to repeat: if Postgres goes down during a commit, there is no telling whether that commit took place.
 */
export function withLease<Result>(lease: Lease, work: (tx: Db) => Promise<Result>): Promise<Result> {
  return retryAfterOutage(() =>
    database().$transaction(async (tx) => {
      const renewed = await tx.$executeRaw`
        UPDATE runs SET lease_until = ${LEASE_END} WHERE id = ${lease.runId} AND ${holds(lease)}`;
      if (renewed === 0) throw new LeaseLostError();
      return work(tx);
    }),
  );
}

/** If Postgres is down, waits for it for as long as a lease lasts, so that a restart of Postgres fails no run. */
export async function retryAfterOutage<Result>(work: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + LEASE_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof LeaseLostError || Date.now() > deadline || (await isDatabaseUp())) throw error;
      while (Date.now() < deadline && !(await isDatabaseUp())) await sleep(RETRY_MS);
    }
  }
}

/** The leases that this process keeps, each with what to do once it has ended. */
const kept = new Map<Lease, () => void>();
let isChecking = false;

/** Keeps a lease until `stop` is aborted, and aborts `stop` if the lease ends first, as when the run is cancelled. */
export function keepLease(lease: Lease, stop: AbortController): void {
  kept.set(lease, () => stop.abort());
  stop.signal.addEventListener("abort", () => kept.delete(lease));
  if (!isChecking) void checkLeases();
}

async function checkLeases(): Promise<void> {
  isChecking = true;
  while (await sleep(CHECK_MS).then(() => kept.size > 0)) {
    const leases = [...kept.keys()];
    try {
      const held = await retryAfterOutage(() => renewLeases(leases));
      for (const lease of leases) if (!held.has(lease.id)) kept.get(lease)?.();
    } catch (error) {
      logFault(error);
    }
  }
  isChecking = false;
}

/** Returns the ids of the leases that still hold. It passes over a locked run, which must not cost the others theirs. */
async function renewLeases(leases: Lease[]): Promise<Set<string>> {
  const isHeld = Prisma.sql`
    id = ANY(${leases.map(({ runId }) => runId)}) AND lease_id = ANY(${leases.map(({ id }) => id)})
    AND lease_until > clock_timestamp()`;
  const held = await database().$queryRaw<{ lease_id: string }[]>`
    WITH renewed AS (
      UPDATE runs SET lease_until = ${LEASE_END} WHERE id IN (
        SELECT id FROM runs WHERE ${isHeld} AND lease_until < ${LEASE_END} - ${RENEW_AFTER_MS} * interval '1 millisecond'
        FOR NO KEY UPDATE SKIP LOCKED)
    )
    SELECT lease_id FROM runs WHERE ${isHeld}`;
  return new Set(held.map((row) => row.lease_id));
}
