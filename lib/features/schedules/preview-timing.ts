import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";

import { cronInWords } from "./shared/describe-cron";
import { SHOWN_TIMES } from "./shared/schedule-view";
import { cron, nextTimes, timeZone } from "./shared/timing";

export const previewTiming = defineQuery({
  name: "schedules.previewTiming",
  summary: "Describe a cron expression, and list its next run times in a time zone.",
  route: "GET /schedule-times",
  permission: "signedIn",
  tokenScope: "run",
  input: z.object({ cron, timeZone }),
  output: z.object({ inWords: cronInWords, timeZone: z.string(), nextTimes: z.array(z.date()) }),
  handle: async (timing) => ({
    inWords: timing.cron,
    timeZone: timing.timeZone,
    nextTimes: nextTimes(timing, new Date(), SHOWN_TIMES),
  }),
});
