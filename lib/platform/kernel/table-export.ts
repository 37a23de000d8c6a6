// A table of any length as a download, written as it is read.

import { stringify } from "csv-stringify/sync";
import { pick } from "es-toolkit";
import { z } from "zod";

import type { Message } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { type Person, translatorOf } from "./actor";

export const exportFormat = z.enum(["csv", "jsonl"]).default("csv");

export interface Export {
  fileName: string;
  mediaType: string;
  text: AsyncIterable<string>;
}

export const exportView = z.custom<Export>(isExport);

export function isExport(value: unknown): value is Export {
  const text = (value as Partial<Export> | null)?.text;
  return typeof text === "object" && text !== null && Symbol.asyncIterator in text;
}

export interface ExportTable<Row> {
  name: string;
  /** Each column's heading for people, in order. Programs get its key instead. */
  columns: { [Key in keyof Row & string]?: Message };
  /** For people, what to show in place of a column's codes. */
  labels?: Record<string, Record<string, Message>>;
  pages: AsyncIterable<Row[]> | Row[][];
}

/** Only a CSV file that is downloaded in the console has headings and labels. Programs match on keys and codes. */
export function exportTable<Row extends object>(
  reader: Person,
  format: z.output<typeof exportFormat>,
  table: ExportTable<Row>,
): Export {
  const fileName = `${table.name}.${format}`;
  return format === "csv"
    ? {
        fileName,
        mediaType: "text/csv; charset=utf-8",
        text: asCsv(table, reader.language ? translatorOf(reader) : null),
      }
    : { fileName, mediaType: "application/jsonl", text: asJsonLines(table) };
}

async function* asCsv<Row extends object>(
  { columns, labels = {}, pages }: ExportTable<Row>,
  t: Translator | null,
): AsyncGenerator<string> {
  const options = {
    // Keeps a spreadsheet from running users' text as a formula.
    escape_formulas: true,
    record_delimiter: "windows",
    quoted_match: /[\r\n;\t]/,
    cast: { date: (date: Date) => date.toISOString(), boolean: String },
  } as const;
  const keys = keysOf(columns);
  const toCell = (row: Row, key: keyof Row & string) => {
    const label =
      labels[key] && Object.hasOwn(labels[key], String(row[key])) && labels[key][String(row[key])];
    return t && label ? t(label) : row[key];
  };
  // Without a byte-order mark, Excel reads Chinese text in the local code page.
  yield stringify([t ? keys.map((key) => t(columns[key]!)) : keys], { ...options, bom: true });
  for await (const rows of pages)
    yield stringify(
      rows.map((row) => keys.map((key) => toCell(row, key))),
      options,
    );
}

async function* asJsonLines<Row extends object>(table: ExportTable<Row>): AsyncGenerator<string> {
  const toLine = (row: Row) => `${JSON.stringify(pick(row, keysOf(table.columns)))}\n`;
  for await (const rows of table.pages) yield rows.map(toLine).join("");
}

function keysOf<Row>(columns: ExportTable<Row>["columns"]) {
  return Object.keys(columns) as (keyof Row & string)[];
}
