import { toCard } from "@/components/conflict/card-data";
import { ConflictCard } from "@/components/conflict/conflict-card";
import { HeatMap } from "@/components/conflict/heat-map";
import { getT, pageTitle } from "@/components/language/get-t";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Filters } from "@/components/ui/filters";
import { Empty, Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { listConflicts } from "@/lib/features/routing/conflicts/list-conflicts";
import { DEFAULT_MIN_SCORE } from "@/lib/features/routing/shared/conflict-report";
import { can } from "@/lib/platform/kernel/access";
import { formatRate } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Conflicts"));

const MAX_CLUSTERS = 2;
const PAGE_CONFLICTS = 10;

export default async function ConflictsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, cursor } = query;
  const minScore = oneOf(["0.8", "0"], query.minScore);
  const dismissed = query.show === "dismissed";
  const conflicts = await load(listConflicts, {
    namespace,
    minScore,
    dismissed,
    cursor,
    limit: PAGE_CONFLICTS,
    maxClusters: query.clusters ? undefined : MAX_CLUSTERS,
  });
  const mayChange = (skill: string) => can(person, "skills.publish", namespaceOf(skill));
  return (
    <Page
      title={t("Conflicts")}
      lead={t(
        "Live skills that are so similar that an agent may pick the wrong one. The most severe conflicts come first, and shared wording is highlighted.",
      )}
    >
      <Filters
        filters={[
          namespaceFilter(t, person),
          {
            name: "minScore",
            label: t("Similarity"),
            all: t("At least {score} similar", { score: formatRate(t, DEFAULT_MIN_SCORE) }),
            choices: [
              ["0.8", t("At least {score} similar", { score: formatRate(t, 0.8) })],
              ["0", t("Any similarity")],
            ],
          },
          {
            name: "show",
            label: t("Status"),
            all: t("Unresolved"),
            choices: [["dismissed", t("Dismissed")]],
          },
        ]}
      />
      {conflicts.computing && (
        <>
          <Notice title={t("Updating the report")}>
            {t("The catalog has changed. The new report will appear here when it's ready.")}
          </Notice>
          <LiveRefresh seconds={2} />
        </>
      )}
      {conflicts.total === 0 && !conflicts.computing && (
        <Empty title={dismissed ? t("No dismissed conflicts") : t("No conflicts")}>
          {!dismissed &&
            t("No live skills are this similar. Select “Any similarity” to see the closest pairs.")}
        </Empty>
      )}
      {conflicts.clusters.length > 0 && (
        <details open className="space-y-2.5">
          <summary className="w-fit font-semibold">
            {t("{count, plural, one {# cluster} other {# clusters}}", { count: conflicts.clusterTotal })}
          </summary>
          <p className="text-xs text-muted">
            {t(
              "A cluster is a group of overlapping skills. Each cell shows a pair's similarity, in percent.",
            )}
          </p>
          <div className="flex flex-wrap items-start gap-4">
            {conflicts.clusters.map((cluster) => (
              <HeatMap
                key={cluster.skills[0]}
                skills={cluster.skills}
                percents={cluster.scores.map((row) => row.map((score) => Math.round(score * 100)))}
              />
            ))}
          </div>
          {conflicts.clusters.length < conflicts.clusterTotal && (
            <Link className="text-xs link" href={withQuery("/conflicts", { ...query, clusters: "all" })}>
              {t("Show all clusters")}
            </Link>
          )}
        </details>
      )}
      <ol className="space-y-4">
        {conflicts.items.map((conflict) => (
          <ConflictCard
            key={conflict.skills.join()}
            conflict={toCard(conflict)}
            changeable={conflict.skills.filter(mayChange)}
            isDismissed={dismissed}
          />
        ))}
      </ol>
      <Pager path="/conflicts" query={query} nextCursor={conflicts.nextCursor} />
    </Page>
  );
}
