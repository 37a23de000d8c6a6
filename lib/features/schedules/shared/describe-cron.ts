// A cron expression in the reader's language. Only the server words one, so no browser downloads cronstrue.

import imported from "cronstrue/i18n";

import { type Message, phrase } from "@/lib/platform/messages/message";
import { wordedView } from "@/lib/platform/messages/message-view";
import type { Translator } from "@/lib/platform/messages/translator";

// A CommonJS module: esbuild's default import is all of its exports, as Node's is, and Next.js's is their `default`.
const cronstrue = (imported as { default?: typeof imported }).default ?? imported;

const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/** The most common timings have messages of their own, since cronstrue's translations are word for word. */
function describeCommon(cron: string): Message | null {
  const [, minute, hour, day, weekday] = /^(\d+) (\d+) (\d+|\*) \* (\S+)$/.exec(cron.toUpperCase()) ?? [];
  if (!minute || !hour || !day || !weekday) return null;
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;

  if (day !== "*")
    return weekday === "*"
      ? phrase("On day {day} of every month at {time}", { day: Number(day), time })
      : null;
  if (weekday === "*") return phrase("Every day at {time}", { time });
  if (weekday === "MON-FRI" || weekday === "1-5") return phrase("Monday to Friday at {time}", { time });
  const name = /^[0-7]$/.test(weekday) ? WEEKDAYS[Number(weekday) % 7]! : weekday;
  return WEEKDAYS.includes(name)
    ? phrase(
        "Every {weekday, select, MON {Monday} TUE {Tuesday} WED {Wednesday} THU {Thursday} FRI {Friday} SAT {Saturday} other {Sunday}} at {time}",
        { weekday: name, time },
      )
    : null;
}

/** cronstrue names a locale like zh_CN or de. A language that it lacks gets English. */
function localeFor(tag: string): string {
  const { language, region } = new Intl.Locale(tag).maximize();
  return [`${language}_${region}`, language].find((name) => name in cronstrue.locales) ?? "en";
}

export function describeCron(cron: string, t: Translator): string {
  const common = describeCommon(cron);
  if (common) return t(common);
  return cronstrue.toString(cron, {
    locale: localeFor(t.language),
    use24HourTimeFormat: true,
    throwExceptionOnParseError: false,
  });
}

/** For an operation's output: the handler returns the expression, and the caller gets its description. */
export const cronInWords = wordedView(describeCron);
