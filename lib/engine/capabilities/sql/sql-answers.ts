// The two forms in which a skill gets a statement's rows: objects from `db.query`, and arrays from a cursor.
// Each has a variant for MySQL's writes, which answer with a new row's id and a count.

import pg from "pg";

import { CallError } from "@/lib/engine/sandbox/channel";
import { isObject, type Json, objectFrom } from "@/lib/platform/json/json";
import { msg } from "@/lib/platform/messages/message";

import { isIdKey } from "../content/tokens";
import type { AnswerFormat } from "../request";
import { itemTypeOf, parseColumnValue } from "./sql-values";
import type { Rows } from "./statement";

export interface RowsFormat extends AnswerFormat {
  fromRows: (rows: Rows) => Json;
  /** What a write answers in a dry run. */
  empty: Json;
}

type CursorReply = { columns: { name: string; type: number }[]; rows: Json[][]; rowCount: number };

/** A sample answer may be one row, or a list of them. */
const toObjects = (data: Json) => [data].flat().filter(isObject);

export const OBJECT_ROWS: RowsFormat = {
  fromRows({ fields, rows }) {
    const repeated = fields.find(
      ({ name }, index) => fields.findIndex((other) => other.name === name) < index,
    );
    if (repeated)
      throw new CallError(
        "failed",
        msg("sql_duplicate_column", "Two columns are named {name}. Rename one with AS.", {
          name: repeated.name,
        }),
      );
    return rows.map((row) =>
      objectFrom(
        fields.map(({ name, dataTypeID }, index) => [name, parseColumnValue(row[index]!, dataTypeID, true)]),
      ),
    );
  },
  empty: [],
  read: toObjects,
  write: toObjects,
};

export const CURSOR_ROWS: RowsFormat = {
  fromRows: ({ fields, rows, rowCount }): CursorReply => ({
    columns: fields.map(({ name, dataTypeID, mysql }) => ({
      name,
      type: itemTypeOf(dataTypeID),
      ...(mysql && { mysql }),
    })),
    rows: rows.map((row) =>
      fields.map(({ dataTypeID }, index) => parseColumnValue(row[index]!, dataTypeID, false)),
    ),
    rowCount: rowCount ?? -1,
  }),
  empty: { columns: [], rows: [], rowCount: -1 },
  read(reply) {
    const { columns, rows } = reply as CursorReply;
    return rows.map((row) => objectFrom(columns.map(({ name }, index) => [name, row[index]!])));
  },
  write(data, { like }): CursorReply {
    const objects = toObjects(data);
    const { columns, rowCount } = (like as CursorReply | undefined) ?? {
      columns: Object.keys(objects[0] ?? {}).map((name) => ({ name, type: pg.types.builtins.TEXT })),
      rowCount: objects.length,
    };
    return { columns, rows: objects.map((row) => columns.map(({ name }) => row[name] ?? null)), rowCount };
  },
};

type Change = { insertId: Json; affectedRows: Json };

const changeOf = ({ insertId, rowCount }: Rows): Change => ({
  insertId: parseColumnValue(insertId ?? null, pg.types.builtins.INT8, true),
  affectedRows: rowCount,
});

/** A sample answer may name the id as its column does. */
function toChange(data: Json): Change {
  const [row = {}] = toObjects(data);
  const insertId = Object.entries(row).find(([name]) => isIdKey(name))?.[1] ?? null;
  return { insertId, affectedRows: row.affectedRows ?? 1 };
}

/** A list of one, so that mysql2's `const [result] = await …` reads it. */
export const OBJECT_CHANGE: RowsFormat = {
  fromRows: (rows) => [changeOf(rows)],
  empty: [{ insertId: null, affectedRows: null }],
  read: toObjects,
  write: (data) => [toChange(data)],
};

const toCursorChange = ({ insertId, affectedRows }: Change) => ({
  columns: [],
  rows: [],
  rowCount: affectedRows ?? -1,
  insertId,
});

export const CURSOR_CHANGE: RowsFormat = {
  fromRows: (rows) => toCursorChange(changeOf(rows)),
  empty: toCursorChange({ insertId: null, affectedRows: null }),
  read(reply) {
    const { insertId, rowCount } = reply as ReturnType<typeof toCursorChange>;
    return [{ insertId, affectedRows: rowCount }];
  },
  write: (data) => toCursorChange(toChange(data)),
};
