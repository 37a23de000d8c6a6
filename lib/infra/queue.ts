import type { Transaction } from "./database";

/** Every kind of job, with its payload. */
export interface Jobs {
  execute_run: { runId: string };
}

interface JobOptions {
  /** A waiting job with the same key is kept in this one's place. */
  key: string;
  /** What a worker must be able to do to take it. */
  needs: string[];
}

/** The job commits with the transaction, or not at all. */
export async function enqueue<Name extends keyof Jobs>(
  tx: Transaction,
  name: Name,
  payload: Jobs[Name],
  { key, needs }: JobOptions,
): Promise<void> {
  await tx.$executeRaw`
    SELECT graphile_worker.add_job(
      ${name}, ${JSON.stringify(payload)}::json,
      job_key => ${key}, job_key_mode => 'preserve_run_at', flags => ${needs}::text[], max_attempts => 3
    )`;
}
