import { isUndefined, mapKeys, memoize, omitBy, snakeCase } from "es-toolkit";

import type { Db } from "./database";

const columnOf = memoize(snakeCase);

/** Postgres refuses half of a surrogate pair in JSON. */
const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);

/** A bulk insert, much faster than createMany. A field that only some rows have is null in the others. */
export async function insertRows<Row extends object>(
  tx: Db,
  table: string,
  rows: Row[],
  { skipDuplicates = false } = {},
): Promise<void> {
  if (rows.length === 0) return;
  const records = rows.map((row) => mapKeys(omitBy(row, isUndefined), (_, field) => columnOf(String(field))));
  const columns = [...new Set(records.flatMap(Object.keys))].join();
  await tx.$executeRawUnsafe(
    `INSERT INTO ${table} (${columns}) SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1::json)
     ${skipDuplicates ? "ON CONFLICT DO NOTHING" : ""}`,
    JSON.stringify(records, wellFormed),
  );
}
