// A cell's text as a number or a date, under one convention. Each gives null for text that is neither.

const CURRENCY = new RegExp(
  String.raw`[A-Z]{0,2}\p{Sc}|元|\b(?:RMB|${Intl.supportedValuesOf("currency").join("|")})\b`,
  "u",
);

/** @param {string} text */
export function currencyOf(text) {
  return CURRENCY.exec(text.normalize("NFKC"))?.[0].replace(/元|RMB|CNY|CN¥/, "¥");
}

/**
 * @param {string} text
 * @param {"." | ","} decimalMark
 */
export function toNumber(text, decimalMark) {
  const bare = text.normalize("NFKC").replace(CURRENCY, "").replace("%", "").replace("−", "-").trim();
  const signed = bare.replace(/^\((.*)\)$|^(.*)-$/, "-$1$2").replace(/^- /, "-");
  const pattern =
    decimalMark === "."
      ? /^([-+]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:\.(\d+))?(e[-+]?\d+)?$/i
      : /^([-+]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?(e[-+]?\d+)?$/i;
  const [, sign, grouped, fraction = "0", exponent = ""] = pattern.exec(signed) ?? [];
  const whole = grouped?.replace(/\D/g, "");
  // A double would change the last digits of a longer one.
  if (!whole || whole.length > 15) return null;
  const value = Number(`${sign}${whole}.${fraction}${exponent}`);
  // A spreadsheet writes a long code as 6.22E+18, having lost its digits.
  if (exponent && Math.abs(value) >= 1e11) return null;
  return text.includes("%") ? value / 100 : value;
}

const TIME = String.raw`(?:[ ,T]+(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?)?$`;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?${TIME}`, "i");
const YEAR_LAST = new RegExp(String.raw`^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)${TIME}`, "i");

/**
 * In UTC, which is how a workbook is given a time that has no zone.
 * @param {string} written
 * @param {"day" | "month"} first
 */
export function toDate(written, first) {
  // 5-Jan-26 and January 5, 2026 become 5.1.26 and 5.1.2026, which are read day first.
  const text = written
    .replace(/^(\d{4})[年-](\d\d?)月?$/, "$1-$2-1")
    .replace(/^([a-z]{3,9})\.? (\d\d?),/i, "$2 $1")
    .replace(
      /^(\d\d?)[- ]([a-z]{3})[a-z]{0,6}\.?[- ]/i,
      (_, day, name) => `${day}.${MONTHS.indexOf(name.toLowerCase()) + 1}.`,
    );
  const [, a, mark, b, lastYear = "", ...time] = YEAR_LAST.exec(text) ?? [];
  const dayFirst = first === "day" || mark === ".";
  // Spreadsheets take 00 to 29 for this century.
  const century = lastYear.length === 4 ? "" : Number(lastYear) < 30 ? "20" : "19";
  const [year, month, day, hours = "0", minutes = "0", seconds = "0", half] = a
    ? [century + lastYear, dayFirst ? b : a, dayFirst ? a : b, ...time]
    : (YEAR_FIRST.exec(text)?.slice(1) ?? []);
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const date = new Date(
    Date.UTC(Number(year), Number(month) - 1, Number(day), hour, Number(minutes), Number(seconds)),
  );
  return date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day) ? date : null;
}
