import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";

import { runMigrations as migrateQueue } from "graphile-worker";
import pg from "pg";

import { sha256 } from "@/lib/base/digest";
import { messageOf, SetupError } from "@/lib/base/errors";
import { PACKAGE_ROOT } from "@/lib/base/package-root";

import { queueLogger } from "./queue-logger";

export const MIGRATIONS_FOLDER = path.join(PACKAGE_ROOT, "prisma/migrations");

// Prisma's own ledger, so that its tools agree on what has been applied.
const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count int NOT NULL DEFAULT 0
  )`;

/** Brings the database up to this build. Prisma's own migrator is a download, so `pg` applies the scripts. */
export async function migrate(url: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect().catch((error: unknown) => {
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new SetupError(`Can't connect to Postgres: ${cause}. Check DATABASE_URL.`);
  });
  try {
    await checkServer(client);
    await client.query("SELECT pg_advisory_lock(hashtext('skillyard migrations'))");
    await applyPending(client);
    await migrateQueue({ connectionString: url, logger: queueLogger });
  } finally {
    await client.end();
  }
}

async function checkServer(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ version: number; encoding: string }>(
    "SELECT current_setting('server_version_num')::int AS version, current_setting('server_encoding') AS encoding",
  );
  const { version, encoding } = rows[0]!;
  if (version < 150000) throw new SetupError("Skillyard needs Postgres 15 or newer.");
  if (encoding !== "UTF8")
    throw new SetupError(`The database's encoding is ${encoding}. Skillyard needs UTF8.`);
}

async function applyPending(client: pg.Client): Promise<void> {
  await client.query(CREATE_LEDGER);
  const ledger = await client.query<{ name: string; checksum: string }>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations",
  );
  const applied = new Map(ledger.rows.map(({ name, checksum }) => [name, checksum]));
  const names = (await fs.readdir(MIGRATIONS_FOLDER)).filter((name) => /^\d/.test(name)).toSorted();
  const unknown = [...applied.keys()].find((name) => !names.includes(name));
  if (unknown) {
    throw new SetupError(
      `This database belongs to a newer Skillyard or another program: it has the migration ${unknown}.`,
    );
  }

  for (const name of names) {
    const script = await fs.readFile(path.join(MIGRATIONS_FOLDER, name, "migration.sql"), "utf8");
    const checksum = sha256(script);
    if (applied.get(name) === checksum) continue;
    if (applied.has(name))
      throw new SetupError(`The migration ${name} was edited after this database applied it.`);
    await client.query("BEGIN");
    await client.query(script);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
    await client.query("COMMIT");
  }
}
