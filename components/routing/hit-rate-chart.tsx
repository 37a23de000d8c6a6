"use client";

import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";

import { useT } from "#use-t";
import { AXIS, TOOLTIP } from "@/components/usage/charts";
import type { GoldenReport } from "@/lib/features/routing/golden-cases/get-golden-report";
import { dateFormat, formatRate } from "@/lib/platform/messages/format";

const TIME: Intl.DateTimeFormatOptions = {
  day: "numeric",
  month: "short",
  hour: "2-digit",
  minute: "2-digit",
};

export function HitRateChart({ history }: Pick<GoldenReport, "history">) {
  const t = useT();
  const formatTime = (at: unknown) => dateFormat(t, TIME).format(Number(at));
  const points = history
    .filter(({ total }) => total > 0)
    .map(({ at, passed, total }) => ({ at: at.getTime(), rate: passed / total }));
  if (points.length < 2)
    return <p className="text-muted">{t("A chart appears here after the hit rate changes.")}</p>;
  return (
    <figure className="min-w-0 rounded-lg border p-3">
      <figcaption className="mb-3 text-xs text-muted">{t("Hit rate after each change")}</figcaption>
      <LineChart
        responsive
        data={points}
        aria-label={t("Hit rate")}
        className="h-44 w-full"
        margin={{ top: 6, right: 16, bottom: 0, left: 0 }}
      >
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis
          dataKey="at"
          tickFormatter={formatTime}
          minTickGap={32}
          padding={{ left: 16, right: 16 }}
          {...AXIS}
        />
        <YAxis width="auto" domain={[0, 1]} tickFormatter={(rate: number) => formatRate(t, rate)} {...AXIS} />
        <Tooltip {...TOOLTIP} labelFormatter={formatTime} formatter={(rate) => formatRate(t, Number(rate))} />
        <Line
          dataKey="rate"
          name={t("Hit rate")}
          type="stepAfter"
          stroke="var(--color-accent)"
          strokeWidth={2}
          isAnimationActive={false}
        />
      </LineChart>
    </figure>
  );
}
