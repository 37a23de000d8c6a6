// Some scripts run beside the worker's queue, so they need a limit of their own.

import { addAbortListener } from "node:events";

import pLimit, { type LimitFunction } from "p-limit";

const SLOTS = 4;

const slots = pLimit(SLOTS);
/** A person takes one slot at a time, so that their scripts can't hold up everyone else's. */
const queues = new Map<string, LimitFunction>();

/** Waits for a slot, unless `signal` is aborted first. Once `work` has started, it must follow the signal itself. */
export function withSandboxSlot<Result>(personId: string, signal: AbortSignal, work: () => Promise<Result>) {
  const queue = queues.get(personId) ?? pLimit(1);
  queues.set(personId, queue);
  return new Promise<Result>((resolve, reject) => {
    const waiting = addAbortListener(signal, () => reject(signal.reason as Error));
    const start = () => {
      waiting[Symbol.dispose]();
      signal.throwIfAborted();
      return work();
    };
    queue(() => slots(start)).then(resolve, reject);
  });
}
