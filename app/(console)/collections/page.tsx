import { CollectionBadges } from "@/components/collection/collection-badges";
import { getT, pageTitle } from "@/components/language/get-t";
import { CatalogTabs } from "@/components/skill/catalog-tabs";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { ButtonLink } from "@/components/ui/button";
import { Filters } from "@/components/ui/filters";
import { revealHidden } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { TitleLink } from "@/components/ui/link";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { listCollections } from "@/lib/features/registry/collections/list-collections";
import { canSomewhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Collections"));

export default async function CollectionsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { q, namespace, skill, cursor } = query;
  const { items, nextCursor, total } = await load(listCollections, {
    q,
    namespace,
    skill,
    cursor,
    required: query.required === "true",
  });
  const count = skill
    ? t("{count, plural, one {# collection lists} other {# collections list}} {skill}", {
        count: total,
        skill,
      })
    : t("{count, plural, one {# collection} other {# collections}}", { count: total });

  return (
    <Page
      title={t("Catalog")}
      lead={<output>{count}</output>}
      actions={
        canSomewhere(person, "skills.publish") && (
          <ButtonLink href="/collections/new" variant="primary">
            {t("Create collection")}
          </ButtonLink>
        )
      }
    >
      <CatalogTabs current="/collections" />
      <Filters
        filters={[
          { type: "search", name: "q", label: t("Search collections") },
          namespaceFilter(t, person),
          {
            name: "required",
            label: t("Required for you"),
            all: t("Required and optional"),
            choices: [["true", t("Required for you")]],
          },
        ]}
      />
      <Table
        rows={items}
        rowKey={({ id }) => id}
        rowHref={({ id }) => `/collections/${id}`}
        columns={[
          {
            heading: t("Collection"),
            grows: true,
            cell: (collection) => (
              <div className="space-y-1">
                <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
                  <TitleLink href={`/collections/${collection.id}`}>
                    {revealHidden(collection.title)}
                  </TitleLink>
                  <span className="text-xs text-muted">{collection.namespace}</span>
                  <CollectionBadges {...collection} />
                </div>
                <p className="line-clamp-2 text-muted">{collection.description}</p>
              </div>
            ),
          },
          {
            heading: t("Skills"),
            numeric: true,
            cell: ({ skillCount }) => t("{count, number}", { count: skillCount }),
          },
        ]}
        empty={
          Object.values(query).some(Boolean) ? (
            <NoMatch title={t("No matching collections")} path="/collections">
              {t("Try different keywords or fewer filters.")}
            </NoMatch>
          ) : (
            <Empty title={t("No collections yet")}>
              {t(
                "A collection is a set of skills that people install together. Publishers can create one, or import a plugin marketplace.",
              )}
            </Empty>
          )
        }
      />
      <Pager path="/collections" query={query} nextCursor={nextCursor} />
    </Page>
  );
}
