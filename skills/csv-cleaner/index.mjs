import fs from "node:fs";

import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

const FILE = "clean.csv";
/** A row's text. A line end in a quoted cell doesn't end it. */
const ROW = /(?:(?<=^|[\n,;\t|])"[^"]*(?:""[^"]*)*"|[^\n])+/g;
const HAS_TWO_CELLS = /[^\s,;|"][\s"]*[,;\t|][\s,;|"]*[^\s,;|"]/;

/** @param {{ file: string, encoding: string, drop_duplicates: boolean }} input */
export function main({ file, encoding, drop_duplicates }) {
  const bytes = fs.readFileSync(file);
  let text;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes);
  } catch {
    return {
      status: "error",
      content: `The file is not ${encoding} text. Save it as CSV UTF-8, or give its encoding.`,
    };
  }

  const visible = text.replace(/[\u200B\u2060\uFEFF]/g, "").replace(/\r\n?/g, "\n");
  const filled = (visible.match(ROW) ?? []).filter((row) => /[^\s,;|"]/.test(row));
  // A title or a "sep=" line may stand above the headings.
  const start =
    Math.max(
      0,
      filled.findIndex((row) => HAS_TWO_CELLS.test(row)),
    ) + 1;
  const head = filled.slice(0, start);
  const rows = filled.slice(start).filter((row) => row !== head.at(-1));
  const distinct = [...new Set(rows)];
  const kept = drop_duplicates ? distinct : rows;
  // With the mark, by which Excel knows UTF-8.
  fs.writeFileSync(FILE, `\uFEFF${[...head, ...kept].join("\n")}\n`);

  const duplicates = rows.length - distinct.length;
  const content = `Rows: ${kept.length}. Duplicates ${drop_duplicates ? "removed" : "kept"}: ${duplicates}.`;
  return { status: "success", content, file: FILE, rows: kept.length, duplicates };
}
