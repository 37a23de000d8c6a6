import pg from "pg";

import { startScratchPostgres } from "@/lib/platform/postgres/scratch-postgres";

export async function query(url: string, text: string): Promise<any[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** It never waits for the disk, which only matters if the machine itself stops. */
export async function startTestPostgres() {
  const postgres = await startScratchPostgres();
  // With a database a test, autovacuum would do little but visit those that are done with.
  for (const setting of ["fsync", "synchronous_commit", "full_page_writes", "autovacuum", "jit"])
    await query(postgres.url, `ALTER SYSTEM SET ${setting} = off`);
  await query(postgres.url, "SELECT pg_reload_conf()");
  return postgres;
}
