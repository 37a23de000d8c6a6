import type { z } from "zod";

import { getClock } from "@/components/ui/get-clock";
import { previewTiming } from "@/lib/features/schedules/preview-timing";
import { load } from "@/lib/surfaces/web/load";

export type TimingPreview = z.output<typeof previewTiming.output>;

const DEFAULT_CRON = "0 9 * * MON";

/** A form's first timing, with its next times for the first paint. A new schedule is in the reader's time zone. */
export async function loadInitialTiming(cron = DEFAULT_CRON, timeZone?: string) {
  const preview = await load(previewTiming, { cron, timeZone: timeZone ?? (await getClock()).timeZone });
  return { cron, timeZone, preview };
}
