// Where a chart's marks and labels go. Positions are percentages of the plot, so that it fits any width.

const MAX_VALUE_STEPS = 4;
const MAX_LABELS = 7;

/** Round whole numbers from zero to at least `highest`. */
export function valueTicks(highest: number): number[] {
  const least = Math.max(1, highest / MAX_VALUE_STEPS);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 2.5, 5, 10]
    .map((factor) => factor * magnitude)
    .find((each) => each >= least && Number.isInteger(each))!;
  return Array.from({ length: Math.max(1, Math.ceil(highest / step)) + 1 }, (_, index) => index * step);
}

/** The points that get a label: evenly spaced, from the last one backwards. */
export function labelledPoints(count: number): number[] {
  const step = Math.ceil(count / MAX_LABELS);
  return Array.from({ length: Math.ceil(count / step) }, (_, index) => count - 1 - index * step);
}

/** Each point has an equal share of the width, and sits in the middle of it. */
export function centreOf(index: number, count: number): number {
  return round((100 * (index + 0.5)) / count);
}

export function heightOf(value: number, top: number): number {
  return round((100 * value) / top);
}

/** An SVG path in a 100 × 100 box, with a gap where a value is missing. */
export function linePath(values: (number | null)[], top: number, isStepped: boolean): string {
  const segments = values.map((value, index) => {
    if (value === null) return "";
    const [x, y] = [centreOf(index, values.length), round(100 - heightOf(value, top))];
    if ((values[index - 1] ?? null) === null) return `M${x} ${y}`;
    return isStepped ? `H${x}V${y}` : `L${x} ${y}`;
  });
  return segments.join("");
}

function round(percent: number): number {
  return Math.round(percent * 100) / 100;
}
