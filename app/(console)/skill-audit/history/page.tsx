import { Controls } from "@/app/(console)/skill-audit/controls";
import { getT, pageTitle } from "@/components/language/get-t";
import { VerdictBadge } from "@/components/report/verdict-badge";
import { Empty, Page } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listReports } from "@/lib/features/insights/reports/list-reports";
import { VERDICT_NAMES } from "@/lib/features/insights/reports/shared/verdicts";
import { formatPeriod } from "@/lib/platform/messages/format";
import { msg, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Skill audit"));

const FREQUENCIES = {
  week: phrase("The audit runs weekly."),
  month: phrase("The audit runs monthly."),
  quarter: phrase("The audit runs quarterly."),
  never: phrase("The audit runs only when started manually."),
};

export default async function HistoryPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { items, nextCursor, schedule } = await load(listReports, { cursor: query.cursor });
  const hasReport = items.some(({ madeAt }) => madeAt);
  return (
    <Page
      title={hasReport ? t("All reports") : t("Skill audit")}
      parent={hasReport ? { label: t("Skill audit"), href: "/skill-audit" } : undefined}
      lead={
        <>
          {t(
            "See how often each skill was used, how well it worked, and what would break if it were removed.",
          )}{" "}
          {t(FREQUENCIES[schedule.every])}{" "}
          {schedule.nextAt &&
            t.rich("The next audit starts {time}.", { time: <Time at={schedule.nextAt} /> })}
        </>
      }
      actions={<Controls person={person} every={schedule.every} />}
    >
      <Table
        rows={items}
        empty={
          <Empty title={t("No reports yet")}>
            {t("Instance-wide publishers and admins can run an audit at any time.")}
          </Empty>
        }
        rowKey={({ id }) => id}
        columns={[
          {
            heading: t("Report"),
            grows: true,
            cell: (report) => (
              <>
                <TitleLink href={`/skill-audit/${report.id}`}>{formatPeriod(t, report)}</TitleLink>
                <p className="mt-1 flex flex-wrap gap-1">
                  {VERDICT_NAMES.filter((name) => report.verdicts[name]).map((name) => (
                    <VerdictBadge key={name} verdict={name} count={report.verdicts[name]} />
                  ))}
                </p>
              </>
            ),
          },
          {
            heading: t("Requested by"),
            secondary: true,
            cell: ({ requestedBy }) => requestedBy ?? t(msg("report_requested_by_schedule", "Schedule")),
          },
          {
            heading: t("Generated"),
            numeric: true,
            cell: ({ madeAt }) =>
              madeAt ? <Time at={madeAt} /> : t(msg("report_in_progress", "In progress")),
          },
        ]}
      />
      <Pager path="/skill-audit/history" query={query} nextCursor={nextCursor} />
    </Page>
  );
}
