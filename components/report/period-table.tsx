import { useT } from "#use-t";
import { costColumns } from "@/components/cost/cost-amount";
import { Table } from "@/components/ui/table";
import { LATENCY_LABELS } from "@/components/usage/latency-labels";
import { MetricLink } from "@/components/usage/metric-link";
import { Rate } from "@/components/usage/rate";
import { hrefOfRuns, runScope } from "@/components/usage/runs-link";
import type { EntryView } from "@/lib/features/insights/reports/shared/entry";
import { REPORT_DAYS } from "@/lib/features/insights/reports/shared/verdicts";
import type { Person } from "@/lib/platform/kernel/actor";
import { addDays } from "@/lib/platform/kernel/days";
import { formatCount, formatDuration, formatPeriod } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";
import { withQuery } from "@/lib/surfaces/web/search-params";

interface Props {
  report: { from: string; to: string };
  entry: EntryView;
  reader: Person;
}

/** A skill's metrics in a report's period and in the previous period. */
export function PeriodTable({ report, entry: { skill, now, before }, reader }: Props) {
  const t = useT();
  const periods = [
    { ...now, from: report.from, to: report.to },
    { ...before, from: addDays(report.from, -REPORT_DAYS), to: addDays(report.from, -1) },
  ];
  return (
    <Table
      rows={periods}
      rowKey={({ from }) => from}
      columns={[
        {
          heading: t("Period"),
          grows: true,
          cell: ({ from, to }) => (
            <MetricLink href={withQuery("/usage", { skill, from, to })}>
              {formatPeriod(t, { from, to })}
            </MetricLink>
          ),
        },
        {
          heading: t("Calls"),
          numeric: true,
          cell: (period) => (
            <MetricLink href={period.calls > 0 && hrefOfRuns(runScope(reader, period, { skill }))}>
              {formatCount(t, period.calls)}
            </MetricLink>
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
          cell: ({ successRate, calls }) => <Rate share={{ rate: successRate, of: calls }} />,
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
        ...costColumns(t, periods),
      ]}
    />
  );
}
