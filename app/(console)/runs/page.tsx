import { getT } from "@/components/language/get-t";
import { RunTable } from "@/components/run/run-table";
import { statusLabel } from "@/components/run/status-badge";
import { appliedFilters } from "@/components/ui/applied-filters";
import { ButtonLink } from "@/components/ui/button";
import { type Filter, Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { NoMatch } from "@/components/ui/no-match";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { isFinal, RUN_STATUSES } from "@/lib/features/runs/lifecycle/status";
import { listRuns } from "@/lib/features/runs/list-runs";
import { RUN_METRICS } from "@/lib/features/runs/shared/metric-filters";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readDateRange, oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const metadata = { title: "Runs" };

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
    { name: "status", choices: RUN_STATUSES.map((status) => [status, t(statusLabel(status))]) },
  ];
  if (seesAll)
    filters.push({ name: "mine", label: "Requester", all: "Everyone's", choices: [["true", "Mine"]] });
  filters.push(
    { name: "kind", choices: choicesOf(RUN_METRICS) },
    { type: "date", name: "from", label: "Ended\u00A0from" },
    { type: "date", name: "to" },
    ...appliedFilters(narrowing),
  );

  return (
    <Page title="Runs" lead={seesAll ? undefined : "The runs that you asked for."}>
      <Filters filters={filters} />
      {runs.notice && <Notice>{runs.notice}</Notice>}
      {runs.items.length > 0 ? (
        <RunTable runs={runs.items} />
      ) : filters.some(({ name }) => query[name]) ? (
        <NoMatch what="run" path="/runs" />
      ) : (
        <Empty title="No runs yet" action={<ButtonLink href="/skills">Browse the catalog</ButtonLink>}>
          A run starts from a skill's page, or from the API.
        </Empty>
      )}
      <Pager path="/runs" query={query} nextCursor={runs.nextCursor} />
      {runs.items.some((run) => !isFinal(run.status)) && <LiveRefresh seconds={3} />}
    </Page>
  );
}
