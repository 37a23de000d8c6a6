// Starting Node takes longer than most runs do. So after a run, a worker prepares a cell for another of the same kind,
// with its runner jailed and waiting. That runner has been given nothing of any skill, input or secret.

import { setTimeout as sleep } from "node:timers/promises";

import { logFault } from "@/lib/platform/log";

import { Cell } from "./cell";
import type { JailPolicy } from "./policy";

const MAX_SPARES = 6;
const UNUSED_MS = 60_000;
/** Lets a short run be stored and answered before its worker does chores. */
const CHORE_DELAY_MS = 15;

interface Spare {
  kind: string;
  cell: Promise<Cell | null>;
  expiry: NodeJS.Timeout;
}

export class WarmPool {
  /** The oldest first. */
  #spares: Spare[] = [];
  readonly #chores = new Set<Promise<unknown>>();
  #isClosed = false;

  async take(kind: string): Promise<Cell | null> {
    const spare = this.#spares.find((each) => each.kind === kind);
    return spare ? this.#remove(spare) : null;
  }

  /** Prepares cells like `used`, until `count` of this kind are spare. */
  refill(kind: string, count: number, used: { root: string; policy: JailPolicy; hosts?: string[] }): void {
    this.later(async () => {
      while (!this.#isClosed && this.#spares.filter((each) => each.kind === kind).length < count) {
        if (this.#spares.length >= MAX_SPARES) this.#discard(this.#spares[0]!);
        const spare: Spare = {
          kind,
          cell: prepareCell(used.root, used.policy, used.hosts),
          expiry: setTimeout(() => this.#discard(spare), UNUSED_MS),
        };
        this.#spares.push(spare);
      }
    });
  }

  later(chore: () => Promise<unknown>): void {
    const done = sleep(CHORE_DELAY_MS)
      .then(chore)
      .catch((error: unknown) => logFault(error))
      .finally(() => this.#chores.delete(done));
    this.#chores.add(done);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const spare of this.#spares) this.#discard(spare);
    await Promise.all(this.#chores);
  }

  #remove(spare: Spare): Promise<Cell | null> {
    clearTimeout(spare.expiry);
    this.#spares = this.#spares.filter((each) => each !== spare);
    return spare.cell;
  }

  #discard(spare: Spare): void {
    const cell = this.#remove(spare);
    this.later(async () => (await cell)?.close());
  }
}

/** Null if it fails. The next run then starts cold, and reports the cause if that lasts. */
async function prepareCell(otherRoot: string, policy: JailPolicy, hosts?: string[]): Promise<Cell | null> {
  let cell: Cell | undefined;
  try {
    cell = await Cell.open(hosts);
    await cell.warmUp(policy, otherRoot);
    return cell;
  } catch {
    await cell?.close();
    return null;
  }
}

let current: WarmPool | undefined;

export const warmPool = () => current;

/** For a process that makes many runs. Returns the function that ends the pool. */
export function startWarmPool(): () => Promise<void> {
  const pool = (current = new WarmPool());
  return () => {
    if (current === pool) current = undefined;
    return pool.close();
  };
}
