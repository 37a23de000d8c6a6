import pg from "pg";
import { afterAll, beforeAll, beforeEach, afterEach, expect, inject } from "vitest";

import { stopRunSignals } from "@/lib/features/runs/shared/run-signals";
import {
  connectDatabase,
  database,
  databasePool,
  databaseUrl,
  disconnectDatabase,
} from "@/lib/platform/database/database";
import { newSecret } from "@/lib/platform/ids";

import { snapshotDatabase } from "./reset-database";

const admin = new pg.Pool({ connectionString: inject("postgresUrl"), allowExitOnIdle: true });

export async function createDatabase(template = "migrated"): Promise<string> {
  const name = `test_${newSecret()}`;
  // Copying its files is half the work of the default, which logs each page.
  await admin.query(`CREATE DATABASE ${name} TEMPLATE ${template} STRATEGY FILE_COPY`);
  return inject("postgresUrl").replace(/postgres$/, name);
}

/** The database that this process used last. A test's servers may outlive its hooks, so the next test clears it. */
let last: { url: string; reset: (pool: pg.Pool) => Promise<boolean> } | undefined;
let open: { connection: ReturnType<typeof connectDatabase>; pool: pg.Pool } | undefined;

async function reconnect(url: string) {
  await disconnectDatabase();
  const connection = connectDatabase(url);
  return (open = { connection, pool: connection.pool });
}

/** A new database and its first connections cost more than most tests, so the last is used again if it can be. */
async function openEmptyDatabase(): Promise<void> {
  if (last) {
    const { connection, pool } = open && !open.pool.ending ? open : await reconnect(last.url);
    if (await last.reset(pool)) {
      // The product keys what it remembers of a database by its pool, so this one must look like another.
      connection.pool = new Proxy(pool, {});
      return;
    }
    await disconnectDatabase();
    await admin.query(`DROP DATABASE ${new URL(last.url).pathname.slice(1)} WITH (FORCE)`);
    last = undefined;
  }
  const url = await createDatabase();
  last = { url, reset: await snapshotDatabase((await reconnect(url)).pool) };
}

/** Gives a file, or each of its tests, a database that holds only what the migrations put there. */
export function withDatabase(scope: "file" | "test" = "test"): void {
  const [before, after] = scope === "file" ? [beforeAll, afterAll] : [beforeEach, afterEach];
  afterAll(disconnectDatabase);
  before(openEmptyDatabase);
  after(stopRunSignals);
}

export { databaseUrl };

/** Ends every connection to the test's database, and refuses new ones until the function that it returns is called. */
export async function cutOffDatabase(): Promise<() => Promise<unknown>> {
  const name = new URL(databaseUrl()).pathname.slice(1);
  await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await admin.query("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1", [
    name,
  ]);
  return () => admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
}

export async function sql(text: string, ...values: unknown[]): Promise<any[]> {
  return (await databasePool().query(text, values)).rows;
}

/** Every row of every table as text, to show that something is stored nowhere. */
export async function dumpTables(...only: string[]): Promise<string> {
  const all = await sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  const names = only.length > 0 ? only : all.map((row) => row.tablename);
  return JSON.stringify(await Promise.all(names.map((name) => sql(`SELECT t::text FROM ${name} t`))));
}

/**
 * Forces a race. Writes to `table` are held up until every contender has got as far as it can: each has either read
 * what it needs and is about to write, or is waiting for a lock of the code's own. Only then are they all let go.
 */
export async function race<Result>(table: string, contenders: (() => Promise<Result>)[]) {
  const gate = new pg.Client(databaseUrl());
  await gate.connect();
  await gate.query(`BEGIN; LOCK TABLE ${table} IN SHARE MODE`);
  const outcomes = Promise.allSettled(contenders.map((contend) => contend()));
  // A running contender also renews its lease, and that waits behind the contender's own lock on the run.
  const waiting = `SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock' AND query NOT LIKE '%SET lease_until%'`;
  try {
    await expect.poll(async () => (await sql(waiting)).length).toBe(contenders.length);
  } finally {
    await gate.end();
  }

  const settled = await outcomes;
  return {
    won: settled.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : [])),
    lost: settled.flatMap((outcome) =>
      outcome.status === "rejected" ? [outcome.reason.code ?? outcome.reason] : [],
    ),
  };
}

export function auditTrail(target?: string) {
  return database().auditEvent.findMany({ where: { target }, orderBy: { id: "asc" } });
}

/** The ids of the runs that a worker may take, in its order. */
export async function runsInQueue(): Promise<string[]> {
  return (await sql("SELECT id FROM runs WHERE turn IS NOT NULL ORDER BY turn, lane, number")).map(
    ({ id }) => id,
  );
}
