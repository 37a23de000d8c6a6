// Numbers, durations and dates, as the reader's language writes them.

import { memoize } from "es-toolkit";

import { type Message, phrase } from "./message";
import type { Translator } from "./translator";

export const NO_DATA = "–";

// Creating a formatter takes far longer than using one, and a table uses the same few in every row.
const countFormat = memoize((language: string) => new Intl.NumberFormat(language));
const rateFormat = memoize((language: string) => new Intl.NumberFormat(language, { style: "percent" }));
const dateFormats = memoize(
  ([locale, options]: [string, Intl.DateTimeFormatOptions]) => new Intl.DateTimeFormat(locale, options),
  { getCacheKey: JSON.stringify },
);

export function formatCount({ language }: Translator, count: number): string {
  return countFormat(language).format(count);
}

export function formatChange({ language }: Translator, change: number): string {
  return change.toLocaleString(language, { signDisplay: "exceptZero" }).replace("-", "−");
}

/** Never rounds to 0% or 100% what is not exactly that. */
export function formatRate({ language }: Translator, rate: number | null): string {
  if (rate === null) return NO_DATA;
  const format = (value: number) => rateFormat(language).format(value);
  const percent = Math.round(rate * 100);
  if (percent === 100 && rate < 1) return `>${format(0.99)}`;
  return percent === 0 && rate > 0 ? `<${format(0.01)}` : format(rate);
}

/** A message, so that it can be a value of another. */
export function duration(ms: number): Message {
  const rounded = (size: number) => ({ count: Number((ms / size).toFixed(1)) });
  if (ms < 1000) return phrase("{count, number} ms", { count: Math.round(ms) });
  if (ms < 60_000) return phrase("{count, number} s", rounded(1000));
  return ms < 7_200_000
    ? phrase("{count, number} min", rounded(60_000))
    : phrase("{count, number} h", rounded(3_600_000));
}

export function formatDuration(t: Translator, ms: number | null): string {
  return ms === null ? NO_DATA : t(duration(ms));
}

/** English dates are written day first, with a 24-hour clock. */
export function dateFormat(
  { language }: Translator,
  options: Intl.DateTimeFormatOptions,
): Intl.DateTimeFormat {
  return dateFormats([language === "en" ? "en-GB" : language, options]);
}

/** From one calendar day to another, each as YYYY-MM-DD. */
export function formatPeriod(t: Translator, { from, to }: { from: string; to: string }): string {
  return dateFormat(t, { dateStyle: "medium", timeZone: "UTC" }).formatRange(new Date(from), new Date(to));
}
