import { getT, pageTitle } from "@/components/language/get-t";
import { StatusBadge } from "@/components/run/status-badge";
import { ScheduleBadges } from "@/components/schedule/schedule-badges";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { Link, TitleLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listSchedules } from "@/lib/features/schedules/list-schedules";
import { NO_DATA } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Schedules"));

export default async function SchedulesPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const { items, nextCursor } = await load(listSchedules, { cursor: query.cursor });
  return (
    <Page
      title={t("Schedules")}
      lead={t("Run skills automatically at set times. Each schedule runs with its owner's permissions.")}
    >
      <Table
        rows={items}
        empty={
          <Empty
            title={t("No schedules")}
            action={<ButtonLink href="/skills">{t("Browse catalog")}</ButtonLink>}
          >
            {t("To create one, open a skill and select Schedule.")}
          </Empty>
        }
        rowKey={({ id }) => id}
        rowHref={({ id }) => `/schedules/${id}`}
        columns={[
          {
            heading: t("Schedule"),
            grows: true,
            cell: ({ id, name, skill, inWords, timeZone }) => (
              <>
                <TitleLink href={`/schedules/${id}`}>{revealHidden(name)}</TitleLink>
                <p className="text-xs text-muted">
                  {skill} · {t("{timing} ({timeZone})", { timing: inWords, timeZone })}
                </p>
              </>
            ),
          },
          {
            heading: t("Status"),
            cell: (schedule) => (
              <span className="flex items-start gap-1 max-lg:flex-col">
                <ScheduleBadges schedule={schedule} />
              </span>
            ),
          },
          { heading: t("Owner"), secondary: true, cell: ({ owner }) => owner.name },
          {
            heading: t("Last run"),
            secondary: true,
            cell: ({ lastRun }) =>
              lastRun ? (
                <Link href={`/runs/${lastRun.id}`}>
                  <StatusBadge status={lastRun.status} />
                </Link>
              ) : (
                NO_DATA
              ),
          },
          {
            heading: t("Next run"),
            secondary: true,
            numeric: true,
            cell: ({ nextTimes: [next] }) => (next ? <Time at={next} /> : NO_DATA),
          },
        ]}
      />
      <Pager path="/schedules" query={query} nextCursor={nextCursor} />
    </Page>
  );
}
