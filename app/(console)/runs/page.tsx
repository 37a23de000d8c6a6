import { getT, pageTitle } from "@/components/language/get-t";
import { RunTable } from "@/components/run/run-table";
import { statusLabel } from "@/components/run/status-badge";
import { appliedFilters } from "@/components/ui/applied-filters";
import { ButtonLink } from "@/components/ui/button";
import { type Filter, Filters } from "@/components/ui/filters";
import { Empty, Page } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { NoMatch } from "@/components/ui/no-match";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { isFinal, RUN_STATUSES } from "@/lib/features/runs/lifecycle/status";
import { listRuns } from "@/lib/features/runs/list-runs";
import { RUN_METRICS, type RunMetric } from "@/lib/features/runs/shared/metric-filters";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readDateRange, oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Runs"));

const METRIC_LABELS: Record<RunMetric, Message> = {
  calls: phrase("Completed calls"),
  unsuccessful: phrase("Unsuccessful calls"),
  decided: phrase("Approved or rejected"),
  first_tries: phrase("First attempts"),
  routed: phrase("Started from routing"),
  in_tasks: phrase("Part of a task"),
};

export default async function RunsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, skill, version, client, cursor } = query;
  const narrowing = { namespace, skill, version, person: query.person, client, error: query.error };
  const runs = await load(listRuns, {
    ...narrowing,
    ...readDateRange(query),
    kind: oneOf(RUN_METRICS, query.kind),
    cursor,
    status: oneOf(RUN_STATUSES, query.status),
    mine: query.mine === "true",
  });
  const seesAll = canSomewhere(person, "runs.readAll");

  const filters: Filter[] = [
    {
      name: "status",
      label: t("Status"),
      all: t("All statuses"),
      choices: RUN_STATUSES.map((status) => [status, t(statusLabel(status))]),
    },
  ];
  if (seesAll)
    filters.push({
      name: "mine",
      label: t("Requester"),
      all: t("All requesters"),
      choices: [["true", t("My runs")]],
    });
  filters.push(
    {
      name: "kind",
      label: t("Kind"),
      all: t("All kinds"),
      choices: RUN_METRICS.map((kind) => [kind, t(METRIC_LABELS[kind])]),
    },
    { type: "date", name: "from", label: t("Ended from") },
    { type: "date", name: "to", label: t(msg("run_filter_to", "To")) },
    ...appliedFilters(t, narrowing),
  );

  return (
    <Page title={t("Runs")} lead={seesAll ? undefined : t("Runs that you requested.")}>
      <Filters filters={filters} />
      {runs.notice && <Notice>{runs.notice}</Notice>}
      {runs.items.length > 0 ? (
        <RunTable runs={runs.items} />
      ) : filters.some(({ name }) => query[name]) ? (
        <NoMatch title={t("No matching runs")} path="/runs" />
      ) : (
        <Empty
          title={t("No runs yet")}
          action={<ButtonLink href="/skills">{t("Browse catalog")}</ButtonLink>}
        >
          {t("Start a run from a skill's page or through the API.")}
        </Empty>
      )}
      <Pager path="/runs" query={query} nextCursor={runs.nextCursor} />
      {runs.items.some((run) => !isFinal(run.status)) && <LiveRefresh seconds={3} />}
    </Page>
  );
}
