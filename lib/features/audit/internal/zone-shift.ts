// Before Skillyard set its database connections to UTC, a seal could be signed with local times read as UTC.

import type { Db } from "@/lib/platform/database/database";
import { readInstanceValue } from "@/lib/platform/database/instance-values";
import { allOf, type Message, msg } from "@/lib/platform/messages/message";

/** In minutes: every quarter of an hour from UTC−12 to UTC+14. */
export const ZONE_OFFSETS = Array.from({ length: 26 * 4 + 1 }, (_, index) => (index - 12 * 4) * 15);

/** The number of the last seal that may have local times. A migration records it. */
export async function lastSealBeforeUtc(db: Db): Promise<number> {
  return Number(await readInstanceValue(db, "last seal before UTC"));
}

export function shiftTime<Row extends { at: Date }>(row: Row, minutes: number): Row {
  return minutes === 0 ? row : { ...row, at: new Date(Number(row.at) + minutes * 60_000) };
}

/** Reported to the auditor, because a tampered seal with all its times shifted would look the same. */
export function describeShifts(offsets: Set<number>, lastShifted: number): Message | null {
  if (offsets.size === 0) return null;
  const zones = Array.from(offsets, (minutes) => `UTC${minutes > 0 ? "+" : ""}${minutes / 60}`);
  return msg(
    "audit_seals_in_local_time",
    "Some seals up to number {number} were signed with local times ({zones}), before Skillyard set its database connections to UTC. Their events match in that time zone.",
    { number: lastShifted, zones: allOf(zones) },
  );
}
