/** Each version needs so many calls before anything is said of it. */
export const ENOUGH_CALLS = 20;

const SMALLEST_GAP = 0.05;
const [SLOWER_BY_TIMES, SLOWER_BY_MS] = [2, 500];

export interface Sample {
  calls: number;
  succeeded: number;
  /** The quartiles of the time taken; null with no calls. */
  p25Ms: number | null;
  p50Ms: number | null;
  p75Ms: number | null;
}

/** Why a canary is clearly worse than the live version; null unless it is. */
export function judgeCanary(canary: Sample, live: Sample): string | null {
  if (Math.min(canary.calls, live.calls) < ENOUGH_CALLS) return null;
  // Intervals that don't even overlap, since this is asked again after every run, and chance gets many tries.
  const gap = live.succeeded / live.calls - canary.succeeded / canary.calls;
  if (gap >= SMALLEST_GAP && wilsonBound(canary, 1) < wilsonBound(live, -1)) {
    return `It succeeded in ${canary.succeeded} of ${canary.calls} runs, and the live version in ${live.succeeded} of ${live.calls}.`;
  }
  const [slow, usual] = [canary.p50Ms ?? 0, live.p50Ms ?? Infinity];
  const isSlower =
    slow >= Math.max(usual * SLOWER_BY_TIMES, usual + SLOWER_BY_MS) && canary.p25Ms! > live.p75Ms!;
  return isSlower ? `Its median run took ${slow} ms, and the live version's ${usual} ms.` : null;
}

/** An end of the 95% Wilson interval for the success rate. */
function wilsonBound({ calls, succeeded }: Sample, side: 1 | -1): number {
  const z = 1.96;
  const spread = z * Math.sqrt((succeeded * (calls - succeeded)) / calls + z ** 2 / 4);
  return (succeeded + z ** 2 / 2 + side * spread) / (calls + z ** 2);
}
