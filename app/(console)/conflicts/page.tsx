import { ConflictCard } from "@/components/conflict/conflict-card";
import { HeatMap } from "@/components/conflict/heat-map";
import { getT } from "@/components/language/get-t";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Filters } from "@/components/ui/filters";
import { Empty, Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { LiveRefresh } from "@/components/ui/live-refresh";
import { Pager } from "@/components/ui/pager";
import { namespaceOf } from "@/lib/features/registry/shared/skill-id";
import { DEFAULT_MIN_SCORE, listConflicts } from "@/lib/features/routing/conflicts/list-conflicts";
import { can } from "@/lib/platform/kernel/access";
import { plural } from "@/lib/platform/text/wording";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

import { DismissButton, ResolveActions } from "./conflict-actions";

export const metadata = { title: "Conflicts" };

const MAX_CLUSTERS = 2;

export default async function ConflictsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, cursor } = query;
  const minScore = oneOf(["0.8", "0"], query.minScore);
  const dismissed = query.show === "dismissed";
  const conflicts = await load(listConflicts, { namespace, minScore, dismissed, cursor, limit: 20 });
  const mayChange = (skill: string) => can(person, "skills.publish", namespaceOf(skill));
  return (
    <Page
      title="Conflicts"
      lead="Live skills that read so alike that an agent may pick the wrong one, worst first. Shared wording is marked."
    >
      <Filters
        filters={[
          namespaceFilter(t, person),
          {
            name: "minScore",
            label: "Likeness",
            all: `At least ${DEFAULT_MIN_SCORE * 100}% alike`,
            choices: [
              ["0.8", "At least 80% alike"],
              ["0", "Weak pairs too"],
            ],
          },
          { name: "show", label: "Standing", all: "Open", choices: [["dismissed", "Dismissed"]] },
        ]}
      />
      {conflicts.computing && (
        <>
          <Empty title="The report is being worked out">
            The catalog has changed. This page shows the report as soon as it is ready.
          </Empty>
          <LiveRefresh seconds={2} />
        </>
      )}
      {conflicts.total === 0 && !conflicts.computing && (
        <Empty title={dismissed ? "Nothing is dismissed" : "No conflicts"}>
          {!dismissed && "No two live skills are that alike. Choose weak pairs to see the nearest ones."}
        </Empty>
      )}
      {conflicts.clusters.length > 0 && (
        <details open className="space-y-2.5">
          <summary className="w-fit font-semibold">{plural(conflicts.clusters.length, "cluster")}</summary>
          <p className="text-xs text-muted">
            Skills that overlap as a group, and how alike each pair is, in percent.
          </p>
          <div className="flex flex-wrap items-start gap-4">
            {conflicts.clusters.slice(0, query.clusters ? undefined : MAX_CLUSTERS).map((cluster) => (
              <HeatMap key={cluster.skills[0]} cluster={cluster} />
            ))}
          </div>
          {conflicts.clusters.length > MAX_CLUSTERS && !query.clusters && (
            <Link className="text-xs link" href={withQuery("/conflicts", { ...query, clusters: "all" })}>
              Show them all
            </Link>
          )}
        </details>
      )}
      <ol className="space-y-4">
        {conflicts.items.map((conflict) => {
          const [skill, other] = mayChange(conflict.skills[0])
            ? conflict.skills
            : ([conflict.skills[1], conflict.skills[0]] as const);
          return (
            <ConflictCard
              key={conflict.skills.join()}
              conflict={conflict}
              action={
                mayChange(skill) && <DismissButton skill={skill} other={other} isDismissed={dismissed} />
              }
              sideActions={conflict.sides.map(
                (side, at) =>
                  mayChange(side.skill) && (
                    <ResolveActions key={side.skill} side={side} other={conflict.skills[1 - at]!} />
                  ),
              )}
            />
          );
        })}
      </ol>
      <Pager path="/conflicts" query={query} nextCursor={conflicts.nextCursor} />
    </Page>
  );
}
