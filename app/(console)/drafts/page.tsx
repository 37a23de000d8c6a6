import { DraftBadge } from "@/components/draft/draft-badge";
import { getT, pageTitle } from "@/components/language/get-t";
import { CatalogTabs } from "@/components/skill/catalog-tabs";
import { ButtonLink } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { Link, TextLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { listDrafts } from "@/lib/features/authoring/drafts/list-drafts";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Drafts"));

export default async function DraftsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const query = await readQuery(searchParams);
  const finished = query.finished === "true";
  const { items, nextCursor } = await load(listDrafts, { finished, cursor: query.cursor });
  return (
    <Page
      title={t("Catalog")}
      lead={t("Your drafts, and those that were proposed to you. A draft is private until you propose it.")}
      actions={
        <ButtonLink href="/drafts/new" variant="primary">
          {t("New skill")}
        </ButtonLink>
      }
    >
      <CatalogTabs current="/drafts" />
      <Table
        rows={items}
        rowKey={({ id }) => id}
        rowHref={({ id }) => `/drafts/${id}`}
        empty={
          <Empty title={finished ? t("No published or closed drafts") : t("No open drafts")}>
            {t("Write a new skill, or open a skill in the catalog to change it. No code is needed.")}
          </Empty>
        }
        columns={[
          {
            heading: t("Name"),
            grows: true,
            cell: ({ id, name, skill, namespace }) => (
              <>
                <Link href={`/drafts/${id}`} className="font-medium">
                  {revealHidden(name)}
                </Link>
                <p className="text-xs text-muted">
                  {skill ? t("Change to {skill}", { skill }) : t("New skill in {namespace}", { namespace })}
                </p>
              </>
            ),
          },
          { heading: t("Status"), cell: ({ status }) => <DraftBadge status={status} /> },
          { heading: t("Author"), secondary: true, cell: ({ author }) => author.name },
          { heading: t("Last edited"), numeric: true, cell: ({ updatedAt }) => <Time at={updatedAt} /> },
        ]}
      />
      <Pager path="/drafts" query={query} nextCursor={nextCursor} />
      <p>
        <TextLink href={finished ? "/drafts" : "/drafts?finished=true"}>
          {finished ? t("Show open drafts") : t("Show published and closed drafts")}
        </TextLink>
      </p>
    </Page>
  );
}
