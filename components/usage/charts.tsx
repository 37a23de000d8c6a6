"use client";

import { useT } from "#use-t";
import { Chart } from "@/components/chart/chart";
import type { Usage } from "@/lib/features/insights/usage/get-usage";
import { dateFormat, formatCount, formatDuration } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";
import type { Translator } from "@/lib/platform/messages/translator";

import { LATENCY_LABELS } from "./latency-labels";

type Props = Pick<Usage, "days">;

export function labelDays(t: Translator, days: { day: string }[]): string[] {
  const format = dateFormat(t, { day: "numeric", month: "short", timeZone: "UTC" });
  return days.map(({ day }) => format.format(new Date(day)));
}

export function CallsChart({ days }: Props) {
  const t = useT();
  return (
    <Chart
      title={t("Calls per day")}
      kind="bars"
      labels={labelDays(t, days)}
      series={[
        {
          name: t(msg("chart_succeeded", "Succeeded")),
          color: "var(--color-accent)",
          values: days.map(({ succeeded }) => succeeded),
        },
        {
          name: t(msg("chart_failed", "Failed")),
          color: "var(--color-bad)",
          values: days.map(({ calls, succeeded }) => calls - succeeded),
        },
      ]}
      format={(count) => formatCount(t, count)}
    />
  );
}

export function LoadsChart({ days }: Props) {
  const t = useT();
  return (
    <Chart
      title={t("Loads per day")}
      kind="bars"
      labels={labelDays(t, days)}
      series={[{ name: t("Loads"), color: "var(--color-good)", values: days.map(({ loads }) => loads) }]}
      format={(count) => formatCount(t, count)}
    />
  );
}

export function LatencyChart({ days }: Props) {
  const t = useT();
  return (
    <Chart
      title={t("Latency")}
      kind="lines"
      labels={labelDays(t, days)}
      series={[
        {
          name: t(LATENCY_LABELS.median),
          color: "var(--color-accent)",
          values: days.map(({ p50Ms }) => p50Ms),
        },
        { name: t(LATENCY_LABELS.p95), color: "var(--color-warn)", values: days.map(({ p95Ms }) => p95Ms) },
      ]}
      format={(ms) => formatDuration(t, ms)}
    />
  );
}
