import { Cron } from "croner";
import { z } from "zod";

import { messageOf } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { text } from "@/lib/platform/kernel/inputs";
import { type Message, msg } from "@/lib/platform/messages/message";

export interface Timing {
  cron: string;
  timeZone: string;
}

/** Daylight saving follows Vixie cron: a fixed time that the clocks skip fires at the change, and a repeated one fires once. */
export function nextTimes({ cron, timeZone }: Timing, after: Date, count: number): Date[] {
  return new Cron(cron, { timezone: timeZone, mode: "5-part", fixedTimeRule: "no-wildcard" }).nextRuns(
    count,
    after,
  );
}

function cronProblem(cron: string): Message | null {
  // Croner would also accept a date, which is not a schedule.
  if (!/^(@[a-z]+|[^\s:]+( [^\s:]+){4})$/i.test(cron))
    return msg(
      "cron_needs_five_fields",
      "Must have five fields: minute, hour, day of month, month and day of week. Example: 0 9 * * MON",
    );
  try {
    return nextTimes({ cron, timeZone: "UTC" }, new Date(), 1).length > 0
      ? null
      : msg("cron_never_due", "This expression matches a date that never occurs.");
  } catch (error) {
    return msg("cron_invalid", "This is not a valid cron expression: {cause}", {
      cause: messageOf(error).replace(/^CronPattern: /, ""),
    });
  }
}

export const cron = text(200)
  .min(1)
  .transform((typed) =>
    typed
      .normalize("NFKC")
      .replace(/\s*,\s*/g, ",")
      .replace(/\s+/g, " "),
  )
  .superRefine((written, context) => {
    const problem = cronProblem(written);
    if (problem) context.addIssue(issue(problem));
  });

/** Takes a place name and refuses abbreviations: CST is both Chicago and Beijing. */
export const timeZone = text(100).transform((typed, context) => {
  try {
    const zone = new Intl.DateTimeFormat("en", { timeZone: typed }).resolvedOptions().timeZone;
    if (zone === "UTC" || typed.includes("/")) return zone;
  } catch {
    // An unknown zone gets the same message.
  }
  context.addIssue(
    issue(msg("time_zone_invalid", "Must be a time zone, such as Asia/Shanghai, Europe/London or UTC.")),
  );
  return z.NEVER;
});
