import { sumBy } from "es-toolkit";

import { centreOf, heightOf, linePath } from "./scale";

export interface Series {
  name: string;
  color: string;
  /** One for each point. Null for no data. */
  values: (number | null)[];
}

interface Props {
  series: Series[];
  /** The value at the top of the plot. */
  top: number;
}

export function stackedValue(series: Series[], index: number): number {
  return sumBy(series, ({ values }) => values[index] ?? 0);
}

/** Stacked, with the first series at the bottom. */
export function Bars({ series, top }: Props) {
  return series.map(({ name, color, values }, layer) => (
    <div
      key={name}
      data-testid="bars"
      style={{ color }}
      className="*:absolute *:min-h-px *:max-w-6 *:-translate-x-1/2 *:bg-current"
    >
      {values.map((value, index) =>
        value ? (
          <span
            key={index}
            style={{
              left: `${centreOf(index, values.length)}%`,
              width: `${heightOf(0.8, values.length)}%`,
              bottom: `${heightOf(stackedValue(series.slice(0, layer), index), top)}%`,
              height: `${heightOf(value, top)}%`,
            }}
          />
        ) : null,
      )}
    </div>
  ));
}

/** The dots show a value that has no neighbour to draw a line to. They are HTML, which doesn't stretch with the plot. */
export function Lines({ series, top, isStepped }: Props & { isStepped: boolean }) {
  return series.map(({ name, color, values }) => (
    <div
      key={name}
      style={{ color }}
      className="*:absolute [&>span]:size-1 [&>span]:-translate-x-1/2 [&>span]:translate-y-1/2 [&>span]:rounded-full [&>span]:bg-current"
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" className="size-full overflow-visible">
        <path
          d={linePath(values, top, isStepped)}
          fill="none"
          stroke="currentColor"
          strokeWidth={1.5}
          strokeLinejoin="round"
          vectorEffect="non-scaling-stroke"
        />
      </svg>
      {values.map((value, index) =>
        value === null ? null : (
          <span
            key={index}
            style={{ left: `${centreOf(index, values.length)}%`, bottom: `${heightOf(value, top)}%` }}
          />
        ),
      )}
    </div>
  ));
}
