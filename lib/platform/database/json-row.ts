// Prisma takes longer to ask for and map a row with its relations than Postgres takes to find it. So the few such reads
// that most requests make are written in SQL, and return each row as one JSON value.

import { once, snakeCase } from "es-toolkit";

import { database, type Db, Prisma } from "./database";

type Model = Uncapitalize<Prisma.ModelName>;
type RowOf<Name extends Model> = Prisma.Result<Db[Name], object, "findFirstOrThrow">;

declare const rowType: unique symbol;
/** A row as Postgres wrote it, with its times and big integers still as text. */
export interface Json<Row> {
  [rowType]: Row;
}

export type JsonOf<Reader> = Reader extends { read: (json: infer Written) => unknown } ? Written : never;

/** Selects and reads the rows of a model whose columns are its fields' names in snake case. */
export function jsonRow<Name extends Model, Omitted extends keyof RowOf<Name> = never>(
  model: Name,
  table: string,
  omit: Partial<Record<Omitted, true>> = {},
) {
  type Row = Omit<RowOf<Name>, Omitted>;
  const describe = once(() => {
    const all = Object.values(database()[model].fields) as { name: string; typeName: string }[];
    const fields = all.filter(({ name }) => !(name in omit));
    const columns = fields.map(
      ({ name, typeName }) =>
        `${table}.${snakeCase(name)}${typeName === "BigInt" ? "::text" : ""} AS "${name}"`,
    );
    return {
      sql: Prisma.raw(`(SELECT to_json(found) FROM (SELECT ${columns.join(", ")}) found)`),
      converted: fields.filter(({ typeName }) => typeName === "DateTime" || typeName === "BigInt"),
    };
  });
  return {
    /** SQL for the current row of `table`. */
    sql: () => describe().sql,
    read: (json: Json<Row>): Row => {
      const row: Record<string, unknown> = { ...json };
      for (const { name, typeName } of describe().converted) {
        const text = row[name] as string | null;
        row[name] = text && (typeName === "BigInt" ? BigInt(text) : new Date(text));
      }
      return row as Row;
    },
  };
}
