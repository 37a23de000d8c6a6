import { chunk, sum } from "es-toolkit";
import type { ReactNode } from "react";

const HEIGHT = 18;
const MAX_BARS = 45;

/** Small bars of daily counts, beside their total. In a long period, each bar covers several days. */
export function Sparkline({ daily = [], children }: { daily?: number[]; children: ReactNode }) {
  const size = Math.ceil(daily.length / MAX_BARS) || 1;
  const bars = chunk(daily, size).map(sum);
  const most = Math.max(1, ...bars);
  const used = bars.map((count, bar) =>
    count > 0 ? `M${bar} ${HEIGHT}v-${Math.max(3, Math.round((count / most) * HEIGHT))}` : "",
  );
  return (
    <span className="inline-flex items-end gap-2">
      {bars.length > 0 && (
        <svg
          aria-hidden
          viewBox={`-0.5 0 ${bars.length} ${HEIGHT}`}
          preserveAspectRatio="none"
          strokeWidth={0.7}
          className="h-4.5 w-19 max-sm:hidden"
        >
          {/* A dash for every bar, which the bars that have a count then cover. */}
          <path
            d={`M-0.35 ${HEIGHT - 0.5}h${bars.length}`}
            strokeWidth={1}
            strokeDasharray="0.7 0.3"
            className="stroke-edge"
          />
          <path d={used.join("")} className="stroke-accent" />
        </svg>
      )}
      <span className="min-w-10 leading-none">{children}</span>
    </span>
  );
}
