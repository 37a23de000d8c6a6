// How background work is declared. A job's own rows say what is due, so no queue can fall out of step with them.

import type { Db } from "@/lib/platform/database/database";
import type { AuditFacts } from "@/lib/platform/kernel/audit";
import type { Message } from "@/lib/platform/messages/message";
import { inEnglish } from "@/lib/platform/messages/translator";

/** One unit of a job's work. Items fail, and are retried, independently of each other. */
export interface JobItem {
  id: string;
}

export type JobAudit = AuditFacts & { action: string };

interface JobResult {
  /** Written in Skillyard's name, in the handler's transaction. */
  audit?: JobAudit | JobAudit[];
  /** For work that is done in batches: run the item again at once. */
  hasMore?: boolean;
}

export interface PrepareContext {
  db: Db;
  /** Pass it to slow calls. It is aborted when the worker stops, or when another worker has taken the item over. */
  signal: AbortSignal;
  /**
   * Wrap writes and long reads in this, and don't nest it. It waits for one of the few connections that jobs may hold,
   * and throws if another worker has taken the item over.
   */
  withConnection: <Result>(work: () => Promise<Result>) => Promise<Result>;
}

// The defaults let a list hold jobs of different shapes.
// oxlint-disable-next-line typescript/no-explicit-any
export interface Job<Item extends JobItem = any, Prepared = any> {
  name: string;
  /** One sentence, shown in System health. */
  summary: Message;
  /** How often each worker calls `due`. The default is 2. */
  everySeconds?: number;
  /** Other jobs wait until an admin reopens a restored instance. */
  runsWhileClosed?: true;
  /** Items run one at a time, but one that takes longer than this lets the next start beside it. The default is 5 minutes. */
  overlapAfterMs?: number;
  /** How long `handle` may take before it is rolled back. The default is 60. `prepare` has no limit. */
  timeoutSeconds?: number;
  /** The items that need work now. Every worker finds the same ones, so the steps below must check again. */
  due: (db: Db) => Promise<Item[]>;
  /** Slow work, outside any transaction. Only one worker at a time has the item. Return null to skip `handle`. */
  prepare?: (item: Item, context: PrepareContext) => Promise<Prepared | null>;
  /** Makes the change, in one transaction. Without `prepare`, workers may race here, so lock the row first. */
  handle?: (item: Item, context: { tx: Db; prepared: Prepared }) => Promise<JobResult | void>;
  /** Follow-up work, after the commit. */
  settle?: (item: Item) => Promise<unknown>;
}

/** An expected failure, which System health shows. Its reason must hold no secret and no user's data. */
export class JobError extends Error {
  constructor(
    readonly reason: Message,
    options?: ErrorOptions,
  ) {
    super(inEnglish(reason), options);
  }
}

/** Declares background work. Workers run every job that lib/features/jobs.ts lists. */
export function defineJob<Item extends JobItem, Prepared = undefined>(
  job: Job<Item, Prepared>,
): Job<Item, Prepared> {
  return job;
}

/** The `due` of a job that has a single item. */
export function dueIf(isDue: boolean): JobItem[] {
  return isDue ? [{ id: "all" }] : [];
}
