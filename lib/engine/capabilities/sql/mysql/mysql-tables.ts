// What a session needs to know about the tables that a skill writes to.

import mysql from "mysql2";
import pg from "pg";

import type { JsonObject } from "@/lib/platform/json/json";

import { earlierIdsOf, readInsert, withColumns } from "../repeat-insert";
import { splitTokens, tokenizeSql } from "../sql-tokens";
import type { Statement } from "../statement";
import type { MysqlClient } from "./mysql-client";
import {
  createdTemporaryTable,
  isTemporary,
  type MysqlStatement,
  nameOf,
  targetOf,
} from "./mysql-statements";
import { refuseLostTable, refuseTable } from "./refusals";

/** Throws if the statement's own table can't roll a change back. Triggers and views are found only afterwards. */
export async function checkTableRollsBack(client: MysqlClient, statement: MysqlStatement): Promise<void> {
  const [database, table] = targetOf(statement) ?? [];
  if (!table) return;
  const [[engine] = []] = await client.queryTexts(
    `SELECT engine FROM information_schema.tables
     WHERE table_schema = ${database ? mysql.escape(database) : "DATABASE()"} AND table_name = ${mysql.escape(table)}
       AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO')`,
  );
  if (engine) throw refuseTable(table, engine);
}

/** A temporary table hides a real one of its name. Throws if the statement would reach that, since a pause took the other. */
export async function checkLostTables(
  client: MysqlClient,
  statement: MysqlStatement,
  lostTables: Set<string>,
): Promise<void> {
  lostTables.delete(createdTemporaryTable(statement) ?? "");
  if (lostTables.size === 0 || isTemporary(statement)) return;
  const names = new Set(statement.allTokens.map((token) => nameOf(token).toLowerCase()));
  const named = [...lostTables].filter((table) => names.has(table.toLowerCase()));
  if (named.length === 0) return;
  const [[table] = []] = await client.queryTexts(
    `SELECT table_name FROM information_schema.tables WHERE table_name IN (${mysql.escape(named)})`,
  );
  if (table) throw refuseLostTable(table);
}

export async function setLastInsertId(client: MysqlClient, id: string): Promise<void> {
  if (/^\d+$/.test(id)) await client.query(`DO LAST_INSERT_ID(${id})`);
}

/** `row` has the columns that the INSERT returned, or else its `insertId`. */
export async function withEarlierIds(
  client: MysqlClient,
  statement: Statement,
  row: JsonObject,
): Promise<Statement> {
  const { table, given } = readInsert(statement.sql);
  const columns = (await client.queryTexts(`SHOW COLUMNS FROM ${table}`))
    .map(([name = "", type = "", , , , extra = ""]) => ({ name, type, extra }))
    .filter(({ extra }) => !/(virtual|stored) generated/i.test(extra));
  const counter = columns.find(({ extra }) => /auto_increment/i.test(extra))?.name;
  const counted = counter && (row.insertId ?? row[counter]);
  const id = typeof counted === "string" || typeof counted === "number" ? String(counted) : "";
  const missing = columns.filter(({ name }) => !given.includes(name.toLowerCase()));

  // An id that a statement gives is not remembered as the last one.
  await setLastInsertId(client, id);

  const kept = missing.filter(({ name }) => (name === counter ? id : earlierIdsOf(row, [name]).length > 0));
  const hints = [
    ...statement.params.map((_, index) => statement.hints?.[index] ?? 0),
    ...kept.map(({ type }) => (/binary|blob/i.test(type) ? pg.types.builtins.BYTEA : 0)),
  ];
  const added = kept.map(({ name }) => ({
    name: mysql.escapeId(name, true),
    value: name === counter ? id : row[name]!,
  }));
  const sql = /^\d+$/.test(id) ? withIdInEmptyValue(statement, counter!, id) : statement.sql;
  return withColumns({ ...statement, sql, hints }, added);
}

/** An INSERT that lists the counter's column asks for a new id with NULL, DEFAULT or 0. */
function withIdInEmptyValue({ sql, params }: Statement, column: string, id: string): string {
  const [names = [], values = []] = tokenizeSql(sql, true)!
    .filter(({ kind }) => kind === "group")
    .map(({ children }) => splitTokens(children, ","));
  const index = names.findIndex(
    ([name]) => name?.text.replaceAll("`", "").toLowerCase() === column.toLowerCase(),
  );
  const [value, ...rest] = values[index] ?? [];
  if (!value || rest.length > 0) return sql;
  const text =
    value.kind === "parameter" ? JSON.stringify(params[Number(value.text.slice(1)) - 1]) : value.text;
  return /^(null|default|0)$/i.test(text) ? sql.slice(0, value.start) + id + sql.slice(value.end) : sql;
}
