import { z } from "zod";

import { addToGroup } from "@/lib/platform/group-by";

import { percentiles, sampleSize } from "../internal/histogram";

/** From 0 to 1; null where `of` is 0. */
export const ratio = z.object({ count: z.number(), of: z.number(), rate: z.number().nullable() });
const ms = z.number().nullable();
const tally = z.array(z.object({ name: z.string(), count: z.number() }));

export type Ratio = z.output<typeof ratio>;

export const callMetrics = z.object({
  calls: z.number(),
  succeeded: z.number(),
  /** From 0 to 1; null with no calls. */
  successRate: z.number().nullable(),
  /** The time from a worker starting a run to its end. Null with no calls. */
  p50Ms: ms,
  p95Ms: ms,
});

export type CallMetrics = z.output<typeof callMetrics>;

export const usageMetrics = callMetrics.extend({
  /** The number of calls that the latency is based on. */
  timed: z.number(),
  /** Uses inside agents, which report no outcome. */
  loads: z.number(),
  people: z.number(),
  errors: tally,
  rejected: ratio,
  expired: z.number(),
  waitP50Ms: ms,
  waitP95Ms: ms,
  validAtFirstTry: ratio,
  wrongFields: tally,
  /** How often the skill was chosen, of the times that it was shortlisted. */
  chosen: ratio,
  /** How often the router's choice was the skill then run, of the routes followed by a run. */
  routedRight: ratio,
  tasksCompleted: ratio,
  usedCapabilities: tally,
});

export type UsageMetrics = z.output<typeof usageMetrics>;

export function ratioOf(count = 0, of = 0): Ratio {
  return { count, of, rate: of > 0 ? Math.min(count / of, 1) : null };
}

/** How often each measure occurred, as `DailyMetrics.counts` stores it. */
export type MeasureCounts = Record<string, number>;

/** Computes the metrics from the summed measures, which events.ts defines. */
export function toMetrics(counts: MeasureCounts, people: number): UsageMetrics {
  const groups = new Map<string, [name: string, count: number][]>();
  for (const [measure, count] of Object.entries(counts)) {
    const colon = measure.indexOf(":");
    if (colon > 0) addToGroup(groups, measure.slice(0, colon), [measure.slice(colon + 1), count]);
  }
  const withPrefix = (prefix: string) => groups.get(prefix) ?? [];
  const rankedCounts = (prefix: string) =>
    withPrefix(prefix)
      .map(([name, count]) => ({ name, count }))
      .toSorted((a, b) => b.count - a.count || a.name.localeCompare(b.name));
  const { calls = 0, succeeded = 0, loads = 0, expired = 0 } = counts;
  const [times, waits] = [withPrefix("ms"), withPrefix("wait")];
  const [p50Ms = null, p95Ms = null] = percentiles(times, 0.5, 0.95);
  const [waitP50Ms = null, waitP95Ms = null] = percentiles(waits, 0.5, 0.95);
  return {
    calls,
    succeeded,
    loads,
    people,
    expired,
    successRate: ratioOf(succeeded, calls).rate,
    timed: sampleSize(times),
    p50Ms,
    p95Ms,
    errors: rankedCounts("error"),
    rejected: ratioOf(counts.rejected, counts.decided),
    waitP50Ms,
    waitP95Ms,
    validAtFirstTry: ratioOf(counts.valid, counts.firstTries),
    wrongFields: rankedCounts("field"),
    chosen: ratioOf(counts.chosen, counts.shortlisted),
    routedRight: ratioOf(counts.confirmed, counts.followed),
    tasksCompleted: ratioOf(counts.completed, counts.tasks),
    usedCapabilities: rankedCounts("used"),
  };
}

export const EMPTY_METRICS = toMetrics({}, 0);
