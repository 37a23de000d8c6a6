import { clsx } from "clsx";

import { useT } from "#use-t";
import { CostAmount } from "@/components/cost/cost-amount";
import { revealHidden } from "@/components/ui/format";
import { TitleLink } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { MetricLink } from "@/components/usage/metric-link";
import { Rate } from "@/components/usage/rate";
import { hrefOfRuns, type RunScope } from "@/components/usage/runs-link";
import { describeCost } from "@/lib/features/insights/costs/shared/cost";
import type { EntryView } from "@/lib/features/insights/reports/shared/entry";
import {
  describeDependents,
  describeRerouting,
  resolvedRules,
} from "@/lib/features/insights/reports/shared/sentences";
import { RULES } from "@/lib/features/insights/reports/shared/verdicts";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { formatChange, formatCount, formatRate } from "@/lib/platform/messages/format";
import { listOf } from "@/lib/platform/messages/message";

import { FindingBadges } from "./finding-badges";
import { VerdictBadge } from "./verdict-badge";

interface Props {
  reportId: string;
  entries: EntryView[];
  runs: RunScope;
  sortBy: (sort: string) => Column<EntryView>["sort"];
}

const uses = ({ calls, loads }: EntryView["now"]) => calls + loads;
const Before = ({ children }: { children: string }) => (
  <span className="block text-xs text-muted">{children}</span>
);

export function EntryTable({ reportId, entries, runs, sortBy }: Props) {
  const t = useT();
  const cost: Column<EntryView> = {
    heading: t("Cost"),
    sort: sortBy("cost"),
    numeric: true,
    secondary: true,
    cell: ({ now }) => <CostAmount cost={now.cost} />,
  };
  return (
    <Table
      rows={entries}
      rowKey={({ skill }) => skill}
      alignTop
      columns={[
        {
          heading: t("Skill"),
          sort: sortBy("skill"),
          grows: true,
          cell: (entry) => <Summary reportId={reportId} entry={entry} />,
        },
        {
          heading: t("Verdict"),
          sort: sortBy("verdict"),
          secondary: true,
          cell: ({ verdict, previous }) => <VerdictBadge verdict={verdict} was={previous?.verdict} />,
        },
        {
          heading: t("Calls"),
          sort: sortBy("calls"),
          numeric: true,
          secondary: true,
          cell: ({ skill, now }) => (
            <MetricLink href={now.calls > 0 && hrefOfRuns(runs, { skill, kind: "calls" })}>
              {formatCount(t, now.calls)}
            </MetricLink>
          ),
        },
        {
          heading: t("Loads"),
          sort: sortBy("loads"),
          numeric: true,
          secondary: true,
          cell: ({ now }) => formatCount(t, now.loads),
        },
        {
          heading: t("Trend"),
          sort: sortBy("trend"),
          numeric: true,
          secondary: true,
          cell: ({ now, before }) => (
            <>
              {formatChange(t, uses(now) - uses(before))}
              {uses(now) + uses(before) > 0 && (
                <Before>{t("Previously {count, number}", { count: uses(before) })}</Before>
              )}
            </>
          ),
        },
        {
          heading: t("Success rate"),
          sort: sortBy("success"),
          numeric: true,
          secondary: true,
          cell: ({ skill, now, before }) => (
            <>
              <Rate
                share={{ rate: now.successRate, of: now.calls }}
                href={hrefOfRuns(runs, { skill, kind: now.succeeded < now.calls ? "unsuccessful" : "calls" })}
              />
              {before.calls > 0 && (
                <Before>
                  {t("Previously {rate} of {count, number}", {
                    rate: formatRate(t, before.successRate),
                    count: before.calls,
                  })}
                </Before>
              )}
            </>
          ),
        },
        ...(entries.some(({ now }) => now.cost) ? [cost] : []),
      ]}
    />
  );
}

function Summary({ reportId, entry }: { reportId: string; entry: EntryView }) {
  const t = useT();
  const { skill, name, owner, reason, findings, now } = entry;
  const resolved = resolvedRules(entry).map((rule) => RULES[rule].title);
  return (
    <div className="space-y-1">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <TitleLink href={`/skill-audit/${reportId}/${skill}`}>{name}</TitleLink>
        <span className="text-xs text-muted">{[namespaceOf(skill), owner].filter(Boolean).join(" · ")}</span>
        <span className="flex items-baseline gap-1.5 lg:hidden print:hidden">
          <VerdictBadge verdict={entry.verdict} was={entry.previous?.verdict} />
        </span>
      </p>
      <ul className="space-y-1 text-xs text-muted">
        {!reason && (
          <li className="lg:hidden print:hidden">
            {t(
              "{calls, plural, one {# call} other {# calls}}, {loads, plural, one {# load} other {# loads}}",
              { calls: now.calls, loads: now.loads },
            )}
          </li>
        )}
        {now.cost && (
          <li className="lg:hidden print:hidden">{t("Cost: {cost}", { cost: describeCost(t, now.cost) })}</li>
        )}
        {reason && <li>{reason}</li>}
        {findings.map((finding) => (
          <li key={finding.rule}>
            {t.rich("<title>{finding}:</title> {evidence}", {
              finding: RULES[finding.rule].title,
              evidence: revealHidden(finding.evidence),
              title: (text) => (
                <span className={clsx("font-medium", !finding.snoozedUntil && "text-ink")}>{text}</span>
              ),
            })}{" "}
            <FindingBadges finding={finding} />
          </li>
        ))}
        {resolved.length > 0 && (
          <li className="text-good">{t("Resolved: {finding}", { finding: listOf(resolved) })}</li>
        )}
        <li className="hidden print:block">
          {t(describeDependents(entry.dependents))} {t(describeRerouting(entry.without))}
        </li>
      </ul>
    </div>
  );
}
