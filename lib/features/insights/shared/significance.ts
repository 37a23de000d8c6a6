export interface CallCounts {
  calls: number;
  succeeded: number;
}

/** Whether the success rate is lower than usual by at least `smallestGap`, and by more than chance explains. */
export function hasLowerSuccessRate(ours: CallCounts, usual: CallCounts, smallestGap: number): boolean {
  // The intervals must not overlap. That is strict, because a test that is repeated often gives false alarms.
  const gap = usual.succeeded / usual.calls - ours.succeeded / ours.calls;
  return gap >= smallestGap && wilsonBound(ours, 1) < wilsonBound(usual, -1);
}

/** The lower or upper bound of the 95% Wilson interval for the success rate. */
export function wilsonBound({ calls, succeeded }: CallCounts, side: 1 | -1): number {
  const z = 1.96;
  const spread = z * Math.sqrt((succeeded * (calls - succeeded)) / calls + z ** 2 / 4);
  return (succeeded + z ** 2 / 2 + side * spread) / (calls + z ** 2);
}

/** At least twice as slow, and by enough time to notice. */
export function isMuchSlower(ms: number, usualMs: number): boolean {
  return ms >= Math.max(2 * usualMs, usualMs + 500);
}

/** The smallest sample from which any conclusion is drawn. */
export const MIN_SAMPLE = 20;
