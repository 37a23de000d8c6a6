import { costColumns } from "@/components/cost/cost-amount";
import { getT } from "@/components/language/get-t";
import { Empty } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Tabs } from "@/components/ui/tabs";
import { filterOf } from "@/components/usage/filter-of";
import { LATENCY_LABELS } from "@/components/usage/latency-labels";
import { Rate } from "@/components/usage/rate";
import { hrefOfRuns, MetricLink, type RunScope } from "@/components/usage/runs-link";
import { Sparkline } from "@/components/usage/sparkline";
import { GROUPING_LABELS } from "@/lib/features/insights/costs/shared/groupings";
import { listBreakdown } from "@/lib/features/insights/usage/list-breakdown";
import { listSkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import { type Grouping, groupingsFor } from "@/lib/features/insights/usage/shared/usage-filter";
import { formatCount, formatDuration, formatRate } from "@/lib/platform/messages/format";
import { msg } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { oneOf, type Query, withQuery } from "@/lib/surfaces/web/search-params";

export async function Breakdown({ query, asked, runs }: { query: Query; asked: Query; runs: RunScope }) {
  const t = await getT();
  const offered = groupingsFor(asked);
  const by = oneOf(offered, query.by) ?? offered[0];
  if (!by) return null;
  const { rows, nextCursor } = await loadRows(by, { ...asked, cursor: query.cursor });
  return (
    <section className="space-y-3">
      <Tabs
        label={t("Usage breakdown")}
        tabs={offered.map((each) => ({
          label: t(GROUPING_LABELS[each].tab),
          href: withQuery("/usage", { ...asked, by: each }),
          isCurrent: each === by,
        }))}
      />
      {by === "person" && (
        <p className="text-xs text-muted">
          {t("Approvers, auditors and admins see all users. Everyone else sees only their own usage.")}
        </p>
      )}
      <Table
        rows={rows.map(({ filter, ...row }) => ({
          ...row,
          href: withQuery("/usage", { ...asked, ...filter }),
          runs: runs && { ...runs, ...filter },
        }))}
        empty={<Empty title={t("No usage in this period")} />}
        rowKey={(row) => row.href}
        columns={[
          {
            heading: t(GROUPING_LABELS[by].column),
            grows: true,
            cell: ({ href, label }) => <TitleLink href={href}>{label}</TitleLink>,
          },
          {
            heading: t("Calls"),
            numeric: true,
            cell: (row) => (
              <Sparkline daily={"daily" in row ? row.daily : undefined}>
                <MetricLink href={row.calls > 0 && hrefOfRuns(row.runs)}>
                  {formatCount(t, row.calls)}
                </MetricLink>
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
          ...costColumns(t, rows),
        ]}
      />
      <Pager path="/usage" query={query} nextCursor={nextCursor} />
    </section>
  );
}

async function loadRows(by: Grouping, input: Query) {
  if (by === "skill") {
    const { items, nextCursor } = await load(listSkillStats, input);
    return {
      nextCursor,
      rows: items.map((row) => ({ ...row, label: row.skill, filter: { skill: row.skill } })),
    };
  }
  const { items, nextCursor } = await load(listBreakdown, { ...input, by });
  return { nextCursor, rows: items.map((row) => ({ ...row, filter: filterOf(by, row.key) })) };
}
