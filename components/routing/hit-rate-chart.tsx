"use client";

import { useT } from "#use-t";
import { Chart } from "@/components/chart/chart";
import { useTimeZone } from "@/components/ui/clock";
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
  const timeFormat = dateFormat(t, { ...TIME, timeZone: useTimeZone() });
  const points = history.filter(({ total }) => total > 0);
  if (points.length < 2)
    return <p className="text-muted">{t("A chart appears here after the hit rate changes.")}</p>;
  return (
    <Chart
      title={t("Hit rate after each change")}
      kind="steps"
      labels={points.map(({ at }) => timeFormat.format(at))}
      series={[
        {
          name: t("Hit rate"),
          color: "var(--color-accent)",
          values: points.map(({ passed, total }) => passed / total),
        },
      ]}
      format={(rate) => formatRate(t, rate)}
      ticks={[0, 0.25, 0.5, 0.75, 1]}
    />
  );
}
