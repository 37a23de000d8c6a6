import { getT, pageTitle } from "@/components/language/get-t";
import { CatalogTable } from "@/components/skill/catalog-table";
import { CatalogTabs } from "@/components/skill/catalog-tabs";
import { KIND_LABELS, RISK_LABELS, VERSION_STATUS_LABELS } from "@/components/skill/labels";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { Selection } from "@/components/skill/selection";
import { ButtonLink } from "@/components/ui/button";
import { Filters } from "@/components/ui/filters";
import { choicesOf } from "@/components/ui/format";
import { Empty, Page } from "@/components/ui/layout";
import { NoMatch } from "@/components/ui/no-match";
import { Pager } from "@/components/ui/pager";
import { SubTabs } from "@/components/ui/sub-tabs";
import { SKILL_KINDS } from "@/lib/engine/bundle/manifest/kind";
import { RISKS } from "@/lib/engine/bundle/manifest/risk";
import { listSkillActivity } from "@/lib/features/insights/usage/list-skill-activity";
import { checkFavourites } from "@/lib/features/registry/catalog/check-favourites";
import {
  CATALOG_SORTS,
  CATALOG_STATUSES,
  listSkills,
  OWN_LISTS,
} from "@/lib/features/registry/catalog/list-skills";
import { listTags } from "@/lib/features/registry/catalog/list-tags";
import { can, canSomewhere } from "@/lib/platform/kernel/access";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, type Query, readQuery, type SearchParams, withQuery } from "@/lib/surfaces/web/search-params";

export const generateMetadata = pageTitle(phrase("Catalog"));

const STATUS_LABELS = {
  ...VERSION_STATUS_LABELS,
  deprecated: phrase("Deprecated"),
  gone_upstream: phrase("Missing from source"),
  archived: phrase("Archived"),
};

const SORT_LABELS = {
  use: phrase("Most used"),
  success: phrase("Highest success rate"),
  recency: phrase("Recently updated"),
  name: phrase("Name, A to Z"),
};

const LISTS = {
  all: {
    label: phrase("All skills"),
    emptyTitle: phrase("No skills yet"),
    emptyHint: phrase("Published skills will appear here."),
  },
  favourites: {
    label: phrase("Favourites"),
    emptyTitle: phrase("No favourites yet"),
    emptyHint: phrase(
      "Choose the star beside a skill's name to add the skill here. Only you see your favourites.",
    ),
  },
  recent: {
    label: phrase("Recently used"),
    emptyTitle: phrase("No recently used skills"),
    emptyHint: phrase("Skills that you run, or that your agent loads, will appear here."),
  },
};

/** More than the two lines that a row shows of a description, in any window. */
const firstLines = (text: string) => text.replace(/^(.{320}).+$/su, "$1…");

async function loadTags(cursor?: string): Promise<string[]> {
  const { items, nextCursor } = await load(listTags, { limit: LIMITS.pageSize, cursor });
  return [...items.map(({ tag }) => tag), ...(nextCursor ? await loadTags(nextCursor) : [])];
}

export default async function CatalogPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [person, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { q, namespace, tag, cursor } = query;
  const [only, sort] = [oneOf(OWN_LISTS, query.only), oneOf(CATALOG_SORTS, query.sort)];
  const [skills, tags] = await Promise.all([
    load(listSkills, {
      q,
      namespace,
      tag,
      cursor,
      only,
      sort,
      kind: oneOf(SKILL_KINDS, query.kind),
      risk: oneOf(RISKS, query.risk),
      status: oneOf(CATALOG_STATUSES, query.status),
    }),
    loadTags(),
  ]);
  const shown = { skills: skills.items.map((skill) => skill.id) };
  const [stats, { favourites }] = await Promise.all([
    load(listSkillActivity, shown),
    load(checkFavourites, shown),
  ]);
  const selectable = skills.items
    .filter((skill) => can(person, "skills.publish", skill.namespace))
    .map(({ id }) => id);
  const hrefWith = (changed: Query) => withQuery("/skills", { ...query, cursor: undefined, ...changed });
  const isFiltered = Object.entries(query).some(
    ([name, value]) => value && name !== "only" && name !== "sort",
  );
  const list = LISTS[only ?? "all"];
  const tagNames = new Set([...tags, ...(tag ? [tag] : [])]);

  return (
    <Page
      title={t("Catalog")}
      lead={<output>{t("{count, plural, one {# skill} other {# skills}}", { count: skills.total })}</output>}
      actions={
        <>
          {canSomewhere(person, "skills.publish") && (
            <ButtonLink href={withQuery("/publish", { namespace })}>{t("Publish skill")}</ButtonLink>
          )}
          <ButtonLink href={withQuery("/drafts/new", { namespace })} variant="primary">
            {t("New skill")}
          </ButtonLink>
        </>
      }
    >
      <CatalogTabs current="/skills" />
      <Filters
        filters={[
          { type: "search", name: "q", label: t("Search by name or purpose") },
          namespaceFilter(t, person),
          { name: "tag", label: t("Tag"), all: t("All tags"), choices: choicesOf([...tagNames], String) },
          {
            name: "kind",
            label: t("Kind"),
            all: t("All kinds"),
            choices: SKILL_KINDS.map((kind) => [kind, t(KIND_LABELS[kind])]),
          },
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
          {
            name: "sort",
            label: t("Sort by"),
            all: q ? t("Best match") : t("Default order"),
            choices: CATALOG_SORTS.map((name) => [name, t(SORT_LABELS[name])]),
          },
        ]}
      />
      <div className="-mt-2 mb-3">
        <SubTabs
          label={t("Skill lists")}
          tabs={[undefined, ...OWN_LISTS].map((name) => ({
            label: t(LISTS[name ?? "all"].label),
            href: hrefWith({ only: name }),
            isCurrent: name === only,
          }))}
        />
      </div>
      <Selection shown={selectable}>
        {skills.items.length > 0 ? (
          <CatalogTable
            skills={skills.items.map((skill) => ({ ...skill, description: firstLines(skill.description) }))}
            stats={stats.items}
            favourites={favourites}
            selectable={selectable}
            sort={sort}
            query={query}
          />
        ) : isFiltered ? (
          <NoMatch title={t("No matching skills")} path={withQuery("/skills", { only, sort })}>
            {t("Try different keywords or fewer filters.")}
          </NoMatch>
        ) : (
          <Empty title={t(list.emptyTitle)}>{t(list.emptyHint)}</Empty>
        )}
        <Pager path="/skills" query={query} nextCursor={skills.nextCursor} />
      </Selection>
    </Page>
  );
}
