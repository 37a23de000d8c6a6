"use client";

import { useT } from "#use-t";
import { Empty } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import type { UsageMetrics } from "@/lib/features/insights/usage/shared/metrics";
import { formatCount, formatDuration, formatRate, NO_DATA } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";

import { LATENCY_LABELS } from "./latency-labels";
import { MetricLink } from "./metric-link";
import { Rate } from "./rate";
import { Sparkline } from "./sparkline";

interface Row extends Pick<
  UsageMetrics,
  "calls" | "loads" | "people" | "successRate" | "p50Ms" | "p95Ms" | "validAtFirstTry" | "chosen"
> {
  label: string;
  href: string;
  runsHref?: string;
  daily?: number[];
  cost: string | null;
}

export function BreakdownTable({ heading, rows }: { heading: string; rows: Row[] }) {
  const t = useT();
  return (
    <Table
      rows={rows}
      empty={<Empty title={t("No usage in this period")} />}
      rowKey={(row) => row.href}
      columns={[
        {
          heading: heading,
          grows: true,
          cell: ({ href, label }) => <TitleLink href={href}>{label}</TitleLink>,
        },
        {
          heading: t("Calls"),
          numeric: true,
          cell: (row) => (
            <Sparkline daily={row.daily}>
              <MetricLink href={row.calls > 0 && row.runsHref}>{formatCount(t, row.calls)}</MetricLink>
            </Sparkline>
          ),
        },
        { heading: t("Loads"), numeric: true, cell: ({ loads }) => formatCount(t, loads) },
        {
          heading: t(msg("user_count_heading", "Users")),
          numeric: true,
          secondary: true,
          cell: ({ people }) => formatCount(t, people),
        },
        {
          heading: t("Success rate"),
          numeric: true,
          cell: ({ successRate }) => formatRate(t, successRate),
        },
        {
          heading: t(LATENCY_LABELS.median),
          numeric: true,
          secondary: true,
          cell: ({ p50Ms }) => formatDuration(t, p50Ms),
        },
        {
          heading: t(LATENCY_LABELS.p95),
          numeric: true,
          secondary: true,
          cell: ({ p95Ms }) => formatDuration(t, p95Ms),
        },
        {
          heading: t(msg("parameter_hit_rate_short", "Hit rate")),
          numeric: true,
          secondary: true,
          cell: (row) => <Rate share={row.validAtFirstTry} />,
        },
        {
          heading: t(msg("chosen_rate_short", "Chosen")),
          numeric: true,
          secondary: true,
          cell: (row) => <Rate share={row.chosen} />,
        },
        ...(rows.some(({ cost }) => cost)
          ? [{ heading: t("Cost"), numeric: true, secondary: true, cell: ({ cost }: Row) => cost ?? NO_DATA }]
          : []),
      ]}
    />
  );
}
