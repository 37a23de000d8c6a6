// A pause rolls an open transaction back, but an id that it gave may already have been sent elsewhere. So the INSERT is
// made again with the ids that it got the first time. Their sequence has moved on, and gives them to no other row.

import pg from "pg";

import type { JsonObject } from "@/lib/platform/json/json";

import { isIdKey } from "../content/tokens";
import type { Effect } from "../effect";
import type { PostgresSession } from "./postgres-session";
import { type Statement, wordsOf } from "./sql-statements";

const NAME = String.raw`(?:"[^"]+"|[\p{L}\w$]+)`;
const HEAD = new RegExp(
  String.raw`^insert\s+into\s+(?<table>${NAME}(?:\.${NAME})?)\s*(?:default\s+values|\((?<columns>[^()]*)\)\s*values\s*\()`,
  "iu",
);
const RETURNS_COLUMNS = new RegExp(String.raw`\breturning\s*(?:\*|${NAME}(?:\s*,\s*${NAME})*)[\s;]*$`, "iu");
const SECOND_ROW = /\)\s*,\s*\(/;

const WRITABLE_COLUMNS = `SELECT attname::text FROM pg_catalog.pg_attribute
  WHERE attrelid = $1::regclass AND attnum > 0 AND attgenerated = ''`;

/** True for an INSERT of one row that returns plain columns. */
export function keepsIdsOverPause({ action, times = 1 }: Effect): boolean {
  const sql = action ?? "";
  return times === 1 && HEAD.test(sql) && RETURNS_COLUMNS.test(sql) && !SECOND_ROW.test(sql);
}

/** `row` is what the statement returned before it was rolled back. */
export async function withEarlierIds(
  statement: Statement,
  row: JsonObject,
  session: PostgresSession,
): Promise<Statement> {
  const { sql, params } = statement;
  const { 0: head, groups } = HEAD.exec(sql)!;
  const { table, columns } = groups as { table: string; columns?: string };
  const { rows } = await session.execute({ sql: WRITABLE_COLUMNS, params: [table], types: [] });
  const given = wordsOf(columns ?? "");
  const ids = rows
    .map(([name]) => name!)
    .filter((name) => name in row && isIdKey(name) && !given.includes(name));
  if (ids.length === 0) return statement;

  const names = [...ids.map(pg.escapeIdentifier), ...(columns ? [columns] : [])].join(", ");
  const values = ids.map((_, index) => `$${params.length + index + 1}`).join(", ");
  return {
    ...statement,
    sql: `INSERT INTO ${table} (${names}) OVERRIDING SYSTEM VALUE VALUES (${values}${columns ? ", " : ")"}${sql.slice(head.length)}`,
    params: [...params, ...ids.map((name) => row[name]!)],
  };
}
