import { RoutingPage } from "@/app/(console)/routing/routing-page";
import { getT, pageTitle } from "@/components/language/get-t";
import { OUTCOME_LABELS } from "@/components/routing/outcome-badge";
import { RouteRow } from "@/components/routing/route-row";
import { Filters } from "@/components/ui/filters";
import { Empty, List } from "@/components/ui/layout";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { MATCH_OUTCOMES } from "@/lib/engine/matching/outcome";
import { listRoutes } from "@/lib/features/routing/list-routes";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Routed requests"));

export default async function RequestsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { items, nextCursor } = await load(listRoutes, {
    outcome: oneOf(MATCH_OUTCOMES, query.outcome),
    cursor: query.cursor,
    limit: 25,
  });
  return (
    <RoutingPage
      current="/routing/requests"
      lead={t(
        "Real requests, and how well each skill matched. Save a request as an example to improve routing, or as a golden case to test it.",
      )}
    >
      <Filters
        filters={[
          {
            name: "outcome",
            label: t("Outcome"),
            all: t("All outcomes"),
            choices: MATCH_OUTCOMES.map((outcome) => [outcome, t(OUTCOME_LABELS[outcome])]),
          },
        ]}
      />
      {items.length === 0 ? (
        query.outcome ? (
          <NoMatch title={t("No matching requests")} path="/routing/requests" />
        ) : (
          <Empty title={t("No requests to show")}>
            {t(
              "Try a request in the playground. Publishers can also see other users' requests for skills in their namespaces.",
            )}
          </Empty>
        )
      ) : (
        <List>
          {items.map((route) => (
            <RouteRow key={route.id} route={route} publishable={namespacesWhere(person, "skills.publish")} />
          ))}
        </List>
      )}
      <Pager path="/routing/requests" query={query} nextCursor={nextCursor} />
    </RoutingPage>
  );
}
