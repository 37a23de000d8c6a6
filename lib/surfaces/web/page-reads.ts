// What a live page was drawn from, so that the server can tell it when any of that has changed.

import { z } from "zod";

import { sha256 } from "@/lib/platform/digest";
import { stringifyJson } from "@/lib/platform/json/json";

const MAX_READS = 40;

export const pageReads = z.object({
  reads: z.array(z.object({ operation: z.string(), input: z.unknown() })).max(MAX_READS),
  digest: z.string(),
  /** The time between two looks. */
  seconds: z.number().min(1).max(60),
});

export type PageReads = z.output<typeof pageReads>;

export function digestOfResults(results: unknown[]): string {
  return sha256(stringifyJson(results));
}
