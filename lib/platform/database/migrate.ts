import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";

import pg from "pg";

import { sha256 } from "@/lib/platform/digest";
import { SetupError } from "@/lib/platform/errors/errors";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import { openClient, readDatabaseAddress } from "@/lib/platform/postgres/database-address";

export const MIGRATIONS_FOLDER = path.join(PACKAGE_ROOT, "prisma/migrations");

// The same table as Prisma's migrator uses, so that its tools agree on what has been applied.
const CREATE_MIGRATIONS_TABLE = `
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

export const MIGRATION_LOCK = "hashtext('skillyard migrations')";

/** Postgres's codes for a schema that another process has just created. */
const ALREADY_CREATED = ["23505", "42P06"];

export interface AppliedMigration {
  name: string;
  checksum: string;
}

export interface Migration extends AppliedMigration {
  script: string;
}

/** Applies pending migrations with `pg`, because Prisma's own migrator needs a separate download. */
export async function migrate(url: string): Promise<void> {
  await withClient(url, async (client) => {
    await client.query(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
    await applyPendingMigrations(client, await readMigrations());
  });
}

/** Runs `work` on a dedicated connection. Closing it rolls back any open transaction and releases its locks. */
export async function withClient<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = await openClient(url);
  try {
    await checkServer(client);
    await prepareSchema(client, readDatabaseAddress(url).schema);
    return await work(client);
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

/** Advisory locks and notifications span the database, so it can hold only one Skillyard, even in different schemas. */
async function prepareSchema(client: pg.Client, named: string | undefined): Promise<void> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT schemaname AS name FROM pg_tables
     WHERE tablename = 'audit_seals' AND to_regclass('audit_seals') IS NULL`,
  );
  const [other] = rows;
  if (other)
    throw new SetupError(
      `This database already has Skillyard's tables in the schema ${other.name}. Set schema=${other.name} in DATABASE_URL, or use another database.`,
    );
  // IF NOT EXISTS would need the right to create schemas even where this one exists.
  if (named && !(await client.query("SELECT FROM pg_namespace WHERE nspname = $1", [named])).rowCount)
    await client.query(`CREATE SCHEMA ${pg.escapeIdentifier(named)}`).catch((error: pg.DatabaseError) => {
      if (!ALREADY_CREATED.includes(error.code ?? ""))
        throw new SetupError(`The schema ${named} can't be created: ${error.message}.`);
    });
}

/** The migrations in this build, oldest first. */
export async function readMigrations(): Promise<Migration[]> {
  const names = (await fs.readdir(MIGRATIONS_FOLDER)).filter((name) => /^\d/.test(name)).toSorted();
  return Promise.all(
    names.map(async (name) => {
      const script = await fs.readFile(path.join(MIGRATIONS_FOLDER, name, "migration.sql"), "utf8");
      return { name, script, checksum: sha256(script) };
    }),
  );
}

export async function readAppliedMigrations(client: pg.Client): Promise<AppliedMigration[]> {
  const exists = await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL");
  if (!exists.rowCount) return [];
  const ledger = await client.query<AppliedMigration>(
    "SELECT migration_name AS name, checksum FROM _prisma_migrations ORDER BY migration_name",
  );
  return ledger.rows;
}

/** Refuses a database or backup that has a migration which this build lacks, or has with different content. */
export function checkMigrationsKnown(
  holder: "database" | "backup",
  applied: AppliedMigration[],
  migrations: Migration[],
): void {
  for (const { name, checksum } of applied) {
    const known = migrations.find((each) => each.name === name);
    if (!known) {
      throw new SetupError(
        `This ${holder} belongs to a newer Skillyard or another program: it has the migration ${name}.`,
      );
    }
    if (known.checksum !== checksum)
      throw new SetupError(`The migration ${name} was edited after this ${holder} applied it.`);
  }
}

/** The caller holds `MIGRATION_LOCK`. */
export async function applyPendingMigrations(client: pg.Client, migrations: Migration[]): Promise<void> {
  await client.query(CREATE_MIGRATIONS_TABLE);
  const applied = await readAppliedMigrations(client);
  checkMigrationsKnown("database", applied, migrations);

  for (const { name, script, checksum } of migrations) {
    if (applied.some((each) => each.name === name)) continue;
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
