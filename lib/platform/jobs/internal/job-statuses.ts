// Each job's last success and last error, for System health.

import { database } from "@/lib/platform/database/database";
import { messageOf, SetupError } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { type Job, JobError, type JobItem } from "@/lib/platform/jobs/job";
import { logFault } from "@/lib/platform/log";
import { type Message, msg, sentences, verbatim } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

/** How far a stored time may lag while no job starts or stops failing. */
const SAVE_EVERY_MS = 30_000;

interface Status {
  name: string;
  summary: string;
  everySeconds: number;
  succeededAt?: Date;
  failedAt?: Date;
  error?: string;
  /** The latest outcome. */
  state?: "succeeded" | "item failed" | "due failed";
}

/** Collects one worker's outcomes in memory, and saves those of all its jobs in one statement. */
export class JobStatuses {
  readonly #statuses: Map<Job, Status>;
  #saveAt = 0;
  #hasSaved = false;

  constructor(jobs: Job[]) {
    this.#statuses = new Map(
      jobs.map((job) => [
        job,
        {
          name: job.name,
          summary: writeMessage(job.summary),
          everySeconds: Math.ceil(job.everySeconds ?? 0),
        },
      ]),
    );
  }

  recordSuccess(job: Job): void {
    this.#update(job, { state: "succeeded", succeededAt: new Date() });
  }

  recordError(job: Job, error: unknown, item?: JobItem): void {
    const state = item ? "item failed" : "due failed";
    // `due` is retried without a pause, to resume soon after an outage. So only its first failure is logged.
    if (!item && this.#statuses.get(job)!.state === state) return this.#update(job, { failedAt: new Date() });
    const reference = newId("err");
    const cause = ((error instanceof JobError || error instanceof SetupError) && error.cause) || error;
    logFault(cause, { job: job.name, reference, ...(item && { item: item.id }) });
    const message = sentences(
      describeSafely(error),
      msg("job_error_reference", "For details, search the worker log for {reference}.", { reference }),
    );
    this.#update(job, { state, failedAt: new Date(), error: writeMessage(message) });
  }

  async saveIfDue(): Promise<void> {
    if (Date.now() < this.#saveAt) return;
    this.#saveAt = Date.now() + SAVE_EVERY_MS;
    const statuses = [...this.#statuses.values()];
    await database().$executeRaw`
      INSERT INTO job_statuses AS stored (name, summary, every_seconds, succeeded_at, failed_at, error)
      SELECT * FROM json_to_recordset(${JSON.stringify(statuses)}::json)
        AS status (name text, summary text, "everySeconds" int, "succeededAt" timestamptz, "failedAt" timestamptz, error text) ORDER BY name
      ON CONFLICT (name) DO UPDATE SET summary = excluded.summary, every_seconds = excluded.every_seconds,
        succeeded_at = greatest(stored.succeeded_at, excluded.succeeded_at),
        failed_at = greatest(stored.failed_at, excluded.failed_at),
        error = CASE WHEN excluded.failed_at > coalesce(stored.failed_at, '-infinity') THEN excluded.error ELSE stored.error END`;
    if (this.#hasSaved) return;
    // An upgrade may have removed or renamed a job.
    await database().jobStatus.deleteMany({ where: { name: { notIn: statuses.map(({ name }) => name) } } });
    this.#hasSaved = true;
  }

  #update(job: Job, changes: Partial<Status>): void {
    const status = this.#statuses.get(job)!;
    if (changes.state && changes.state !== status.state) this.#saveAt = 0;
    Object.assign(status, changes);
  }
}

/** Only a `JobError` or a `SetupError` is written for admins. Any other error's text may quote a secret or a user's data. */
function describeSafely(error: unknown): Message {
  if (error instanceof SetupError) return verbatim(error.message);
  if (error instanceof JobError) return error.reason;
  return messageOf(error).includes("canceling statement due to lock timeout")
    ? msg("job_lock_timeout", "The job timed out waiting for a database lock.")
    : msg("job_failed", "The job failed unexpectedly.");
}
