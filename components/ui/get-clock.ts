import { cookies } from "next/headers";

import { TIME_ZONE_COOKIE } from "./cookies";
import { toTimeZone } from "./time-format";

/** The present, and the time zone that the reader's browser last reported. */
export async function getClock(): Promise<{ now: number; timeZone: string }> {
  return { now: Date.now(), timeZone: toTimeZone((await cookies()).get(TIME_ZONE_COOKIE)?.value) };
}
