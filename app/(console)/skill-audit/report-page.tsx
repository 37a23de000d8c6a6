import { clsx } from "clsx";

import { useT } from "#use-t";
import { ExportLinks } from "@/components/audit/export-links";
import { getT } from "@/components/language/get-t";
import { EntryTable } from "@/components/report/entry-table";
import { VerdictBadge } from "@/components/report/verdict-badge";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { ButtonLink } from "@/components/ui/button";
import { Filters } from "@/components/ui/filters";
import { Empty, Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { Time } from "@/components/ui/time";
import { runScope } from "@/components/usage/runs-link";
import {
  FINDING_FILTERS,
  getReport,
  type ReportPage,
  SORTS,
} from "@/lib/features/insights/reports/get-report";
import { describeCoverage } from "@/lib/features/insights/reports/shared/sentences";
import {
  type AuditVerdict,
  REPORT_DAYS,
  VERDICT_NAMES,
} from "@/lib/features/insights/reports/shared/verdicts";
import { LIMITS } from "@/lib/platform/limits";
import { formatChange, formatPeriod } from "@/lib/platform/messages/format";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, type Query, readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

import { Controls } from "./controls";

const FINDINGS: Record<(typeof FINDING_FILTERS)[number], Message> = {
  open: phrase("With open findings"),
  new: phrase("With new findings"),
  mine: phrase("Assigned to me"),
  snoozed: phrase("Snoozed"),
};

export async function ReportPage({ id, searchParams }: { id: string; searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, cursor } = query;
  const [verdict, sort, reverse] = [
    oneOf(VERDICT_NAMES, query.verdict),
    oneOf(SORTS, query.sort) ?? "verdict",
    query.reverse === "true",
  ];
  const findings = oneOf(FINDING_FILTERS, query.findings);
  const limit = query.all ? LIMITS.pageSize : undefined;
  const report = await load(getReport, { id, namespace, verdict, findings, sort, reverse, cursor, limit });
  const path = `/skill-audit/${report.id}`;
  const hrefWith = (changes: Query) => withQuery(path, { ...query, cursor: undefined, ...changes });
  if (!report.madeAt)
    return (
      <Page
        title={t("Skill audit")}
        lead={formatPeriod(t, report)}
        actions={<ButtonLink href="/skill-audit/history">{t("All reports")}</ButtonLink>}
      >
        <Empty title={t("Generating report")}>
          {t("Every live skill is being checked. The report will appear here when it's ready.")}
        </Empty>
        <LiveRefresh seconds={2} />
      </Page>
    );

  return (
    <Page
      title={t("Skill audit")}
      lead={
        <>
          {t.rich("{period}, compared with the previous {days} days. Generated {time}.", {
            period: formatPeriod(t, report),
            days: REPORT_DAYS,
            time: <Time at={report.madeAt} exact />,
          })}{" "}
          {report.previous &&
            t("Verdicts are compared with the report for {period}.", {
              period: formatPeriod(t, report.previous),
            })}{" "}
          {t(describeCoverage(report.coverage))}
        </>
      }
      actions={
        <>
          <ButtonLink href="/skill-audit/history">{t("All reports")}</ButtonLink>
          <Controls person={person} />
        </>
      }
    >
      <VerdictCounts report={report} current={verdict} hrefOf={(chosen) => hrefWith({ verdict: chosen })} />
      <div className="flex flex-wrap items-center gap-2 print:hidden">
        <div className="flex-[1_1_20rem]">
          <Filters
            filters={[
              {
                name: "findings",
                label: t("Findings"),
                all: t("All skills"),
                choices: Object.entries(FINDINGS).map(([value, label]) => [value, t(label)]),
              },
              namespaceFilter(t, person),
            ]}
          />
        </div>
        {report.nextCursor && !limit && (
          <ButtonLink href={hrefWith({ all: "true" })}>{t("Show all for printing")}</ButtonLink>
        )}
        <ExportLinks
          name={t("Skill audit report")}
          path={`/reports/${report.id}/export`}
          query={{ namespace, verdict, findings, sort, reverse: String(reverse) }}
          formats={["csv", "md"]}
        />
      </div>
      {report.items.length > 0 ? (
        <EntryTable
          reportId={report.id}
          entries={report.items}
          runs={runScope(person, report)}
          sortBy={(column) => ({
            href: hrefWith({ sort: column, reverse: column === sort && !reverse ? "true" : undefined }),
            order:
              column !== sort
                ? undefined
                : reverse === ["calls", "loads", "cost"].includes(column)
                  ? "ascending"
                  : "descending",
          })}
        />
      ) : (
        <NoMatch title={t("No matching skills")} path={path} />
      )}
      <Pager path={path} query={query} nextCursor={report.nextCursor} />
    </Page>
  );
}

interface Props {
  report: Pick<ReportPage, "verdicts" | "previous">;
  current?: AuditVerdict;
  hrefOf: (verdict?: AuditVerdict) => string;
}

function VerdictCounts({ report: { verdicts, previous }, current, hrefOf }: Props) {
  const t = useT();
  return (
    <nav aria-label={t("Verdicts")} className="grid grid-cols-3 gap-2 lg:flex print:flex">
      {VERDICT_NAMES.map((verdict) => {
        const count = verdicts[verdict] ?? 0;
        const change = previous ? count - (previous.verdicts[verdict] ?? 0) : 0;
        return (
          <Link
            key={verdict}
            href={hrefOf(verdict === current ? undefined : verdict)}
            scroll={false}
            aria-current={verdict === current}
            className="grow rounded-lg border p-2 hover:bg-panel aria-[current=true]:border-ink print:px-1.5"
          >
            <span className="mb-1 block">
              <VerdictBadge verdict={verdict} />
            </span>
            <span className={clsx("text-xl font-semibold tabular-nums", count === 0 && "text-muted")}>
              {count}
            </span>{" "}
            {change !== 0 && (
              <span className="text-xs text-muted" title={t("Change since the previous report")}>
                {formatChange(t, change)}
              </span>
            )}
          </Link>
        );
      })}
    </nav>
  );
}
