import { getT, pageTitle } from "@/components/language/get-t";
import { CatalogTable } from "@/components/skill/catalog-table";
import { CatalogTabs } from "@/components/skill/catalog-tabs";
import { RISK_LABELS, VERSION_STATUS_LABELS } from "@/components/skill/labels";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Selection } from "@/components/skill/selection";
import { ButtonLink } from "@/components/ui/button";
import { Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { RISKS } from "@/lib/engine/bundle/manifest/risk";
import { listSkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import { CATALOG_STATUSES, listSkills } from "@/lib/features/registry/catalog/list-skills";
import { listTags } from "@/lib/features/registry/catalog/list-tags";
import { can, canSomewhere } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Catalog"));

const STATUS_LABELS = {
  ...VERSION_STATUS_LABELS,
  deprecated: phrase("Deprecated"),
  gone_upstream: phrase("Missing from source"),
  archived: phrase("Archived"),
};

async function loadTags(cursor?: string): Promise<string[]> {
  const { items, nextCursor } = await load(listTags, { limit: LIMITS.pageSize, cursor });
  return [...items.map(({ tag }) => tag), ...(nextCursor ? await loadTags(nextCursor) : [])];
}

export default async function CatalogPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { q, namespace, tag, cursor } = query;
  const [skills, tags] = await Promise.all([
    load(listSkills, {
      q,
      namespace,
      tag,
      cursor,
      risk: oneOf(RISKS, query.risk),
      status: oneOf(CATALOG_STATUSES, query.status),
    }),
    loadTags(),
  ]);
  const stats = await load(listSkillStats, { skills: skills.items.map((skill) => skill.id) });
  const selectable = skills.items
    .filter((skill) => can(person, "skills.publish", skill.namespace))
    .map(({ id }) => id);
  const tagNames = new Set([...tags, ...(tag ? [tag] : [])]);

  return (
    <Page
      title={t("Catalog")}
      lead={<output>{t("{count, plural, one {# skill} other {# skills}}", { count: skills.total })}</output>}
      actions={
        canSomewhere(person, "skills.publish") && (
          <ButtonLink href={withQuery("/publish", { namespace })} variant="primary">
            {t("Publish skill")}
          </ButtonLink>
        )
      }
    >
      <CatalogTabs current="/skills" />
      <Filters
        filters={[
          { type: "search", name: "q", label: t("Search by name or purpose") },
          namespaceFilter(t, person),
          { name: "tag", label: t("Tag"), all: t("All tags"), choices: choicesOf([...tagNames], String) },
          {
            name: "risk",
            label: t("Risk"),
            all: t("All risk levels"),
            choices: RISKS.map((risk) => [risk, t(RISK_LABELS[risk])]),
          },
          {
            name: "status",
            label: t("Status"),
            all: t("All statuses"),
            choices: CATALOG_STATUSES.map((status) => [status, t(STATUS_LABELS[status])]),
          },
        ]}
      />
      <Selection shown={selectable}>
        {skills.items.length > 0 ? (
          <CatalogTable skills={skills.items} stats={stats.items} selectable={selectable} />
        ) : Object.values(query).some(Boolean) ? (
          <NoMatch title={t("No matching skills")} path="/skills">
            {t("Try different keywords or fewer filters.")}
          </NoMatch>
        ) : (
          <Empty title={t("No skills yet")}>{t("Published skills will appear here.")}</Empty>
        )}
        <Pager path="/skills" query={query} nextCursor={skills.nextCursor} />
      </Selection>
    </Page>
  );
}
