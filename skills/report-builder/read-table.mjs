import { isUtf8 } from "node:buffer";

import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import Papa from "papaparse";

import { toDate, toNumber } from "./cells.mjs";

/** @typedef {string | number | Date | null} Value */
/** @typedef {{ name: string, kind: "text" | "number" | "percent" | "date", values: Value[], flaw?: string }} Column */
/** @typedef {keyof typeof REGIONS} Region */

const REGIONS = /** @type {const} */ ({
  china: { encoding: "gb18030", decimalMark: ".", first: "month" },
  taiwan: { encoding: "big5", decimalMark: ".", first: "month" },
  us: { encoding: "windows-1252", decimalMark: ".", first: "month" },
  uk: { encoding: "windows-1252", decimalMark: ".", first: "day" },
  europe: { encoding: "windows-1252", decimalMark: ",", first: "day" },
});
const SETTLE = `Give saved_in: one of ${Object.keys(REGIONS).join(", ")}.`;
const LABEL = /(^|[\s_])(id|no\.?|code|zip|phone|year)$|(号|编码|代码|电话|年份|年度)$/i;

/** What is wrong with the file, for whoever sent it. */
export class BadFile extends Error {}

/**
 * @param {Buffer} bytes
 * @param {Region} [savedIn]
 * @returns {Column[]}
 */
export function readTable(bytes, savedIn) {
  const region = savedIn && REGIONS[savedIn];
  const { headings, rows, delimiter } = splitRows(decode(bytes, region?.encoding));
  const texts = headings.map((_, index) => rows.map(({ cells }) => cells[index] ?? ""));
  // A spreadsheet that writes a decimal comma doesn't part its columns with one.
  const decimalMark =
    region?.decimalMark ?? provenDecimalMark(texts.flat()) ?? (delimiter === "," ? "." : undefined);

  return headings.map((name, index) => {
    // Accounting formats show a zero as a dash.
    const cells = (texts[index] ?? []).map((text) => (/^\p{Sc}?\s*-$/u.test(text) ? "" : text));
    const dates = readAll(name, cells, toDate, ["month", "day"], region?.first);
    if (dates) return { name, kind: "date", values: dates };
    const numbers =
      !LABEL.test(name.replace(/(?<=[a-z])(?=ID$|Id$)/, " ")) &&
      readAll(name, cells, toNumber, [".", ","], decimalMark);
    if (numbers)
      return { name, kind: cells.some((text) => text.includes("%")) ? "percent" : "number", values: numbers };

    const filled = cells.filter(Boolean);
    const strays = filled.filter(
      (text) => toNumber(text, decimalMark ?? ".") === null && !/^\d+$/.test(text),
    );
    const [stray] = LABEL.test(name) || strays.length * 2 > filled.length ? [] : strays;
    const flaw =
      stray &&
      `Row ${rows[cells.indexOf(stray)]?.number} has “${stray}” under ${name}, which otherwise holds numbers.`;
    return { name, kind: "text", values: (texts[index] ?? []).map((text) => text || null), flaw };
  });
}

/**
 * @param {Buffer} bytes
 * @param {string} [olderEncoding]
 */
function decode(bytes, olderEncoding) {
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04")
    throw new BadFile("This is a workbook or a zip. Save it as CSV.");
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : olderEncoding);
  if (!encoding)
    throw new BadFile(
      `The file is not UTF-8, but in an older encoding such as GBK. Save it as CSV UTF-8. Or: ${SETTLE}`,
    );
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

/** @param {string} text */
function splitRows(text) {
  const [hint = "", stated] = /^"?sep=(.)"?\r?\n/i.exec(text) ?? [];
  const body = text.slice(hint.length).replace(/\r\n?/g, "\n");
  // From the headings, since the rows may be full of decimal commas.
  const delimiter =
    stated ??
    Papa.parse(body.slice(body.search(/^.*[\t;,|]/m)), {
      preview: 1,
      delimitersToGuess: ["\t", ";", ",", "|"],
    }).meta.delimiter;
  /** @type {Papa.ParseResult<string[]>} */
  const { data, errors } = Papa.parse(body, { delimiter, newline: "\n" });
  if (errors[0])
    throw new BadFile(
      `Row ${(errors[0].row ?? 0) + 1} has a quotation mark that is not closed where it should be.`,
    );

  const filled = data
    .map((cells, index) => ({ number: index + 1, cells: cells.map((cell) => cell.trim()) }))
    .filter(({ cells }) => cells.some(Boolean));
  // A title above the headings has one cell.
  const [head, ...rows] = filled.slice(
    Math.max(
      0,
      filled.findIndex(({ cells }) => cells.filter(Boolean).length > 1),
    ),
  );
  if (/^((grand )?totals?|合计|总计|合計|總計)[:：]?$/i.test(rows.at(-1)?.cells.find(Boolean) ?? ""))
    rows.pop();
  if (!head || rows.length === 0) throw new BadFile("The file has no rows below its headings.");
  const width = head.cells.findLastIndex(Boolean) + 1;
  const long = rows.find(({ cells }) => cells.slice(width).some(Boolean));
  if (long)
    throw new BadFile(`Row ${long.number} has more cells than there are headings in row ${head.number}.`);
  return {
    headings: head.cells.slice(0, width).map((name, index) => name || `Column ${index + 1}`),
    rows,
    delimiter,
  };
}

/** @param {string[]} cells */
function provenDecimalMark(cells) {
  const only = (/** @type {"." | ","} */ mark, /** @type {"." | ","} */ other) =>
    cells.some((text) => toNumber(text, mark) !== null && toNumber(text, other) === null);
  const [point, comma] = [only(".", ","), only(",", ".")];
  return point === comma ? undefined : point ? "." : ",";
}

/**
 * A column's values under whichever convention reads them all. Null if none does.
 * @template {string} Convention
 * @param {string} name
 * @param {string[]} cells
 * @param {(text: string, convention: Convention) => number | Date | null} read
 * @param {Convention[]} conventions
 * @param {Convention} [known]
 */
function readAll(name, cells, read, conventions, known) {
  if (!cells.some(Boolean)) return null;
  const fitting = conventions.filter((each) => cells.every((text) => !text || read(text, each) !== null));
  const [values, other] = (known && fitting.includes(known) ? [known] : fitting).map((each) =>
    cells.map((text) => read(text, each)),
  );
  const doubt = other && cells.find((_, index) => Number(values?.[index]) !== Number(other[index]));
  if (doubt) throw new BadFile(`“${doubt}” under ${name} can be read in two ways. ${SETTLE}`);
  return values ?? null;
}
