// Tables are found in Postgres's catalog, so that a new one is in the next backup with no change here.

import pg from "pg";

import type { BackupHeader, BackupTable } from "./backup-file";

export const quote = pg.escapeIdentifier;

/** Makes the format of rows independent of the server's settings, and turns off its timeouts. */
export const COPY_SETTINGS = `
  SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'; SET TimeZone = 'UTC';
  SET extra_float_digits = 3; SET row_security = off;
  SELECT set_config(name, '0', false) FROM pg_settings
  WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')`;

const IS_OURS = `
  c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
  AND c.relname <> '_prisma_migrations'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')`;

export async function listTables(client: pg.Client): Promise<BackupTable[]> {
  const { rows } = await client.query<BackupTable>(`
    SELECT relname AS name, ARRAY(
      SELECT attname::text FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
    ) AS columns
    FROM pg_class c WHERE relkind = 'r' AND ${IS_OURS} ORDER BY relname`);
  return rows;
}

/** Sequences are not part of a snapshot. Read after the snapshot, each is past every number that the snapshot holds. */
export async function readSequences(client: pg.Client): Promise<BackupHeader["sequences"]> {
  const names = await client.query<{ name: string }>(
    `SELECT relname AS name FROM pg_class c WHERE relkind = 'S' AND ${IS_OURS} ORDER BY relname`,
  );
  const sequences = [];
  for (const { name } of names.rows) {
    const { rows } = await client.query<{ value: string; isCalled: boolean }>(
      `SELECT last_value::text AS value, is_called AS "isCalled" FROM ${quote(name)}`,
    );
    sequences.push({ name, ...rows[0]! });
  }
  return sequences;
}

export const namesOf = (tables: BackupTable[]) => tables.map(({ name }) => quote(name)).join(", ");

export const withColumns = ({ name, columns }: BackupTable) =>
  `${quote(name)} (${columns.map(quote).join(", ")})`;
