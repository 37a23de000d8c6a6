// Keeps slow work on one worker.

import { database, type Db } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import { logFault } from "@/lib/platform/log";

const EXPIRY_SECONDS = 30;
const RENEWAL_MS = 5000;

/** A row in `job_locks`, which its holder keeps renewing. Once it expires, another worker can take it over. */
export class JobLock {
  readonly #holder = newId("lock");
  readonly #lost = new AbortController();
  /** Aborted once another worker is found to have taken the lock over. */
  readonly lost = this.#lost.signal;

  constructor(private readonly key: string) {}

  async acquire(db: Db): Promise<boolean> {
    const count = await db.$executeRaw`
      INSERT INTO job_locks (key, holder, expires_at)
      VALUES (${this.key}, ${this.#holder}, clock_timestamp() + ${EXPIRY_SECONDS} * interval '1 second')
      ON CONFLICT (key) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
      WHERE job_locks.expires_at < clock_timestamp()`;
    return count > 0;
  }

  /** Throws if the lock was taken over. Within a transaction, it also prevents a takeover until the commit. */
  async renew(db: Db): Promise<void> {
    const count = await db.$executeRaw`
      UPDATE job_locks SET expires_at = clock_timestamp() + ${EXPIRY_SECONDS} * interval '1 second'
      WHERE key = ${this.key} AND holder = ${this.#holder}`;
    if (count === 0) this.#lost.abort();
    this.lost.throwIfAborted();
  }

  /** Keeps the acquired lock during `work`, and then releases it. */
  async holdDuring(work: () => Promise<void>): Promise<void> {
    const renew = () =>
      this.renew(database()).catch((error: unknown) => this.lost.aborted || logFault(error));
    const renewal = setInterval(() => void renew(), RENEWAL_MS);
    try {
      await work();
    } finally {
      clearInterval(renewal);
      await database().jobLock.deleteMany({ where: { key: this.key, holder: this.#holder } });
    }
  }
}
