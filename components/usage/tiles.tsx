import { clsx } from "clsx";

import { useT } from "#use-t";

import { MetricLink } from "./metric-link";

export interface Tile {
  label: string;
  /** Null for no data. */
  value: string | null;
  sample?: string;
  definition: string;
  href?: string;
}

export function Tiles({ tiles, className }: { tiles: Tile[]; className: string }) {
  const t = useT();
  return (
    <dl className={clsx("grid grid-cols-2 gap-3", className)}>
      {tiles.map(({ label, value, sample, definition, href }) => (
        <div key={label} className="rounded-lg border p-3">
          <dt className="text-xs font-medium">{label}</dt>
          <dd className="flex min-h-8 flex-wrap items-baseline gap-x-2">
            {value === null ? (
              <span className="self-center text-muted">{t("No data")}</span>
            ) : (
              <>
                <span className="text-2xl font-semibold tracking-tight tabular-nums">
                  <MetricLink href={href}>{value}</MetricLink>
                </span>
                <span className="text-xs">{sample}</span>
              </>
            )}
          </dd>
          <dd className="text-xs text-muted">{definition}</dd>
        </div>
      ))}
    </dl>
  );
}
