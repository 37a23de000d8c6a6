import pg from "pg";

const TABLES_WITH_ROWS = `SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind = 'r' AND oid >= 16384 AND pg_relation_size(oid) > 0`;

/** Changes whenever something is created, altered or dropped. Objects below that oid are Postgres's own. */
const SCHEMA = ["class", "trigger", "proc", "attrdef", "constraint", "namespace"]
  .map((catalog) => `(SELECT coalesce(sum(xmin::text::bigint), 0) FROM pg_${catalog} WHERE oid >= 16384)`)
  .join(" || ' ' || ");

const STATE = `SELECT ${SCHEMA} AS schema,
  (SELECT count(*)::int FROM pg_stat_activity WHERE datname = current_database()) AS connections,
  EXISTS (SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE locktype = 'advisory' AND datname = current_database()) AS "isLocked"`;

async function tablesWithRows(pool: pg.Pool): Promise<string[]> {
  return (await pool.query(TABLES_WITH_ROWS)).rows.map(({ name }): string => name);
}

/**
 * Notes what a database holds, and returns a function that puts it back so. That function answers false, and changes
 * nothing, if the schema was changed or anything still uses the database.
 */
export async function snapshotDatabase(first: pg.Pool): Promise<(pool: pg.Pool) => Promise<boolean>> {
  const refill: string[] = [];
  for (const table of await tablesWithRows(first)) {
    const [{ json }] = (await first.query(`SELECT coalesce(json_agg(t), '[]')::text AS json FROM ${table} t`))
      .rows;
    refill.push(`INSERT INTO ${table} OVERRIDING SYSTEM VALUE
      SELECT * FROM json_populate_recordset(NULL::${table}, ${pg.escapeLiteral(json)})`);
  }
  const sequences = await first.query(`SELECT format('SELECT setval(%L, %s, %L)',
    format('%I.%I', schemaname, sequencename), coalesce(last_value, start_value), last_value IS NOT NULL) AS text
    FROM pg_sequences`);
  refill.push(...sequences.rows.map(({ text }): string => text));
  let [{ schema }] = (await first.query(STATE)).rows;

  return async (pool) => {
    if (pool.idleCount < pool.totalCount) return false;
    const [state] = (await pool.query(STATE).catch(() => ({ rows: [] }))).rows;
    if (state?.schema !== schema || state.isLocked || state.connections !== pool.totalCount) return false;

    const tables = await tablesWithRows(pool);
    const withoutTriggers = (statements: string[]) =>
      pool.query(["SET LOCAL session_replication_role = replica", ...statements].join(";"));
    await withoutTriggers(tables.map((table) => `DELETE FROM ${table}`));
    // As in a new database, rows will lie in the order of their insertion, and the planner won't take a table for empty.
    await pool.query(`VACUUM ${tables.join()}`);
    await withoutTriggers([
      `UPDATE pg_class SET reltuples = -1 WHERE oid = ANY(${pg.escapeLiteral(`{${tables.join()}}`)}::regclass[])`,
      ...refill,
    ]);
    [{ schema }] = (await pool.query(STATE)).rows;
    return true;
  };
}
