// A pause rolls an open transaction back, but an id that it gave may already have been sent elsewhere. So the INSERT is
// made again with the ids that it got the first time. Their sequence has moved on, and gives them to no other row.

import { isNumeric } from "@/lib/platform/json/exact-number";
import type { Json, JsonObject } from "@/lib/platform/json/json";

import { isIdKey } from "../content/tokens";
import type { Effect } from "../effect";
import { type Statement, wordsOf } from "./statement";

const NAME = String.raw`(?:"[^"]+"|\x60[^\x60]+\x60|[\p{L}\w$]+)`;
const HEAD = new RegExp(
  String.raw`^insert\s+into\s+(?<table>${NAME}(?:\.${NAME})?)\s*(?:default\s+values|\((?<columns>[^()]*)\)\s*values\s*\()`,
  "iu",
);
const RETURNS_COLUMNS = new RegExp(String.raw`\breturning\s*(?:\*|${NAME}(?:\s*,\s*${NAME})*)[\s;]*$`, "iu");
const SECOND_ROW = /\)\s*,\s*\(/;
/** An upsert may answer with the id of a row that exists, which is not the statement's to give. */
const MYSQL_UPSERT = /\bduplicate\s+key\b/i;

/** True for an INSERT of one row that returns plain columns, or for MySQL's that returns only the new id. */
export function keepsIdsOverPause({ action, times, fields }: Effect): boolean {
  const sql = action ?? "";
  const isMysql = fields?.[0]?.name === "mysql";
  const returnsIds = RETURNS_COLUMNS.test(sql) || (isMysql && !/\breturning\b/i.test(sql));
  const isOneRow = times === 1 && HEAD.test(sql) && !SECOND_ROW.test(sql);
  return isOneRow && returnsIds && !(isMysql && MYSQL_UPSERT.test(sql));
}

/** A preview lets only ids vary, so any other value that the INSERT returns must be the same again. */
export function returnsMoreThanIds({ action }: Effect): boolean {
  const returned = RETURNS_COLUMNS.exec(action ?? "")?.[0] ?? "";
  return returned.includes("*") || !wordsOf(returned).slice(1).every(isIdKey);
}

/** For a statement that `keepsIdsOverPause` accepts. `given` has the names in its list of `columns`. */
export function readInsert(sql: string) {
  const { 0: head, groups } = HEAD.exec(sql)!;
  const { table, columns = "" } = groups as { table: string; columns?: string };
  return { table, columns: columns.trim(), given: wordsOf(columns), rest: sql.slice(head.length), head };
}

/** Those of the columns for which the row has a text or a number. */
export function earlierIdsOf(row: JsonObject, columns: string[]): string[] {
  return columns.filter((name) => typeof row[name] === "string" || isNumeric(row[name]));
}

/** Adds columns to the INSERT. Their names are already quoted. */
export function withColumns(
  statement: Statement,
  added: { name: string; value: Json }[],
  clause = "",
): Statement {
  if (added.length === 0) return statement;
  const { sql, params } = statement;
  const { table, columns, rest, head } = readInsert(sql);
  const names = [...added.map(({ name }) => name), ...(columns ? [columns] : [])].join(", ");
  const values = added.map((_, index) => `$${params.length + index + 1}`).join(", ");
  const afterValues = columns ? ", " : head.endsWith("(") ? "" : ")";
  return {
    ...statement,
    sql: `INSERT INTO ${table} (${names}) ${clause} VALUES (${values}${afterValues}${rest}`,
    params: [...params, ...added.map(({ value }) => value)],
  };
}
