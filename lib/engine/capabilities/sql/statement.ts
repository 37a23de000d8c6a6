import type { Json } from "@/lib/platform/json/json";

export interface Statement {
  sql: string;
  params: Json[];
  /** The ids of the parameters' types, where the skill knows them. */
  types: number[];
  /** More of those ids, for a database that can't infer a type from the statement. A list has a list of them. */
  hints?: Json[] | undefined;
}

/** What MySQL says about a column. Python's MySQL drivers choose values and dictionary keys by it. */
type MysqlColumn = { type: number; table: string; isSet: boolean };

/** A statement's answer. For every database, its types have Postgres's ids and its values are in Postgres's text form. */
export interface Rows {
  fields: { name: string; dataTypeID: number; mysql?: MysqlColumn }[];
  rows: (string | null)[][];
  rowCount: number | null;
  /** What the statement did, as Postgres's command tag. Committing a failed transaction gives ROLLBACK. */
  command: string;
  /** The id that MySQL gave to a new row. */
  insertId?: string | undefined;
}

/** The statement without the row locks that it takes. */
export function withoutRowLocks(sql: string): string {
  return sql.replace(
    /\b(?:for\s+(?:(?:no\s+key\s+)?update|(?:key\s+)?share)(?:\s+of\s[\w\s,"`]+?)?|lock\s+in\s+share\s+mode)(?:\s+nowait|\s+skip\s+locked)?(?=\s*;?$|\s+limit\s)/i,
    "",
  );
}

/** Splits a short piece of SQL into words, in lower case unless they are in double quotes. */
export function wordsOf(sql: string): string[] {
  const tokens = sql.matchAll(/--.*|\/\*[^]*?(?:\*\/|$)|"([^"]*)"|([\p{L}\w$]+)/gu);
  return [...tokens].flatMap(([, quoted, bare]) => quoted ?? bare?.toLowerCase() ?? []);
}
