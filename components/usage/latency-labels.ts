import { msg } from "@/lib/platform/messages/message";

/** Short enough for a legend or a column heading. */
export const LATENCY_LABELS = {
  median: msg("median_latency_short", "Median"),
  p95: msg("p95_latency_short", "P95"),
};
