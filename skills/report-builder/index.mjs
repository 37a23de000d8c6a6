import fs from "node:fs";

import writeExcelFile from "write-excel-file/node";

import { BadFile } from "./read-rows.mjs";
import { readTable } from "./read-table.mjs";
import { summary, trend } from "./sheets.mjs";

const FILE = "report.xlsx";
const MOST_ROWS_RETURNED = 500;

/**
 * @param {{ file: string, kind: "summary" | "detail" | "trend", group_by?: string, period: "day" | "week" | "month",
 *   saved_in?: import("./read-table.mjs").Region }} input
 */
export async function main({ file, kind, group_by, period, saved_in }) {
  try {
    const { columns: table, totals, doubt } = readTable(fs.readFileSync(file), saved_in);
    const obstacle = kind === "detail" ? table.find((column) => column.doubt)?.doubt : doubt;
    if (obstacle) throw new BadFile(obstacle);
    const columns =
      kind === "summary"
        ? summary(table, group_by)
        : kind === "trend"
          ? trend(table, period, group_by)
          : table;
    await write(columns, kind);
    const rows = table[0]?.values.length ?? 0;
    const names = columns.map(({ name }) => name);
    const unused = table.map(({ name }) => name).filter((name) => !names.includes(name));
    const notes = [
      `Made a ${kind} report of ${rows} ${rows === 1 ? "row" : "rows"}.`,
      totals.length > 0 && `Left out as totals: row ${totals.join(", ")}.`,
      unused.length > 0 && `Not summed: ${unused.join(", ")}.`,
    ];
    const shown = kind === "detail" ? [] : (columns[0]?.values ?? []);
    return {
      status: "success",
      content: notes.filter(Boolean).join(" "),
      file: FILE,
      rows,
      columns: names,
      table:
        shown.length > 0 && shown.length <= MOST_ROWS_RETURNED
          ? shown.map((_, row) => columns.map(({ values }) => values[row]))
          : null,
    };
  } catch (error) {
    if (error instanceof BadFile) return { status: "error", content: error.message };
    throw error;
  }
}

/**
 * @param {import("./read-table.mjs").Column[]} columns
 * @param {string} sheet
 */
function write(columns, sheet) {
  const formats = columns.map(formatOf);
  const rows = (columns[0]?.values ?? []).map((_, row) =>
    columns.map(({ values }, index) => {
      const value = values[row] ?? null;
      return value === null ? null : { value, format: formats[index] };
    }),
  );
  const headings = columns.map(({ name }) => ({ value: name, fontWeight: /** @type {const} */ ("bold") }));
  const widths = columns.map(({ name, kind, values }) => {
    // By bytes, since a Chinese character is about twice as wide as a letter.
    const lengths = [name, ...(kind === "text" ? values.slice(0, 100) : [])].map((text) =>
      Buffer.byteLength(String(text)),
    );
    return { width: Math.min(50, Math.max(kind === "date" ? 17 : 13, ...lengths) + 2) };
  });
  return writeExcelFile([headings, ...rows], { sheet, columns: widths, stickyRowsCount: 1 }).toFile(FILE);
}

/** @param {import("./read-table.mjs").Column} column */
function formatOf({ kind, values }) {
  if (kind === "date")
    return values.some((date) => Number(date) % 86_400_000) ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd";
  if (kind === "number") return values.some((value) => Number(value) % 1) ? "#,##0.00####" : "#,##0";
  return kind === "percent" ? "0.0%" : undefined;
}
