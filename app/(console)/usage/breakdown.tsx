import { pick } from "es-toolkit";

import { useT } from "#use-t";
import { Pager } from "@/components/ui/pager";
import { Tabs } from "@/components/ui/tabs";
import { BreakdownTable } from "@/components/usage/breakdown-table";
import { filterOf } from "@/components/usage/filter-of";
import { hrefOfRuns, type RunScope } from "@/components/usage/runs-link";
import { describeCost } from "@/lib/features/insights/costs/shared/cost";
import { GROUPING_LABELS } from "@/lib/features/insights/costs/shared/groupings";
import { listBreakdown } from "@/lib/features/insights/usage/list-breakdown";
import { listSkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import { type Grouping, groupingsFor } from "@/lib/features/insights/usage/shared/usage-filter";
import { loadFiltered } from "@/lib/surfaces/web/load";
import { oneOf, type Query, withQuery } from "@/lib/surfaces/web/search-params";

const SHOWN_METRICS = [
  "calls",
  "loads",
  "people",
  "successRate",
  "p50Ms",
  "p95Ms",
  "validAtFirstTry",
  "chosen",
] as const;

/** Null if there is nothing to group by, or a filter is invalid, which the page says. */
export async function loadBreakdown(query: Query, asked: Query) {
  const offered = groupingsFor(asked);
  const by = oneOf(offered, query.by) ?? offered[0];
  const page = by && (await loadRows(by, { ...asked, cursor: query.cursor }));
  return page ? { ...page, by, offered } : null;
}

type Props = NonNullable<Awaited<ReturnType<typeof loadBreakdown>>> & {
  query: Query;
  asked: Query;
  runs: RunScope;
};

export function Breakdown({ rows, nextCursor, by, offered, query, asked, runs }: Props) {
  const t = useT();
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
      <BreakdownTable
        heading={t(GROUPING_LABELS[by].column)}
        rows={rows.map(({ label, filter, daily, cost, ...metrics }) => ({
          ...pick(metrics, SHOWN_METRICS),
          label,
          daily,
          href: withQuery("/usage", { ...asked, ...filter }),
          runsHref: hrefOfRuns(runs && { ...runs, ...filter }),
          cost: cost && t(describeCost(t, cost)),
        }))}
      />
      <Pager path="/usage" query={query} nextCursor={nextCursor} />
    </section>
  );
}

async function loadRows(by: Grouping, input: Query) {
  if (by === "skill") {
    const page = await loadFiltered(listSkillStats, input);
    if ("code" in page) return null;
    const rows = page.items.map((row) => ({ ...row, label: row.skill, filter: { skill: row.skill } }));
    return { rows, nextCursor: page.nextCursor };
  }
  const page = await loadFiltered(listBreakdown, { ...input, by });
  if ("code" in page) return null;
  const rows = page.items.map((row) => ({ ...row, daily: undefined, filter: filterOf(by, row.key) }));
  return { rows, nextCursor: page.nextCursor };
}
