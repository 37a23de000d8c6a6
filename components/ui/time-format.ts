import { memoize } from "es-toolkit";

import { dateFormat } from "@/lib/platform/messages/format";
import type { Translator } from "@/lib/platform/messages/translator";

const UNITS = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
/** Something that happened while the page was loading must not read as being in the future. */
const CLOCK_TOLERANCE_SECONDS = 5;

/** Those that have been seen, since every page asks and a formatter is slow to create. */
const standardZones = new Set<string>();

/** The standard name of a time zone, or UTC if there is no such zone. */
export function toTimeZone(name = "UTC"): string {
  if (standardZones.has(name)) return name;
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions();
    standardZones.add(timeZone);
    return timeZone;
  } catch {
    return "UTC";
  }
}

// Creating a formatter is slow, and a list shows many times.
const relativeFormat = memoize((language: string) => new Intl.RelativeTimeFormat(language));
const exactFormats = memoize(
  ({ t, timeZone }: { t: Translator; timeZone: string }) => ({
    time: dateFormat(t, { dateStyle: "medium", timeStyle: "medium", timeZone }),
    zone: dateFormat(t, { timeZoneName: "short", timeZone }),
  }),
  { getCacheKey: ({ t, timeZone }) => `${t.language} ${timeZone}` },
);

export function formatRelative(t: Translator, at: Date, now: number): string {
  const seconds = (at.getTime() - now) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  if (unit) return relativeFormat(t.language).format(Math.round(seconds / size), unit);
  return seconds > CLOCK_TOLERANCE_SECONDS ? t("in under a minute") : t("just now");
}

/** The zone always comes last. Left to itself, Chinese puts it between the date and the time. */
export function formatExact(t: Translator, at: Date, timeZone: string): string {
  const { time, zone } = exactFormats({ t, timeZone });
  const zoneName = zone.formatToParts(at).find(({ type }) => type === "timeZoneName")!.value;
  return `${time.format(at)} ${zoneName}`;
}
