"use client";

import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { TitleLink } from "@/components/ui/link";
import { type Column, Table } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { Sparkline } from "@/components/usage/sparkline";
import type { SkillActivity } from "@/lib/features/insights/usage/list-skill-activity";
import type { CatalogSort } from "@/lib/features/registry/catalog/list-skills";
import type { CatalogItem } from "@/lib/features/registry/shared/skill-view";
import { formatRate } from "@/lib/platform/messages/format";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { KindBadge, RiskBadge, VersionBadge } from "./badges";
import { FavouriteButton } from "./favourite-button";
import { SelectBox } from "./selection";
import { Tags } from "./tags";

interface Props {
  skills: CatalogItem[];
  stats: SkillActivity[];
  favourites: string[];
  selectable: string[];
  sort?: CatalogSort;
  /** The page's filters, which a change of order keeps. */
  query: Query;
}

export function CatalogTable({ skills, stats, favourites, selectable, sort, query }: Props) {
  const t = useT();
  const statsOf = ({ id }: CatalogItem) => stats.find((each) => each.skill === id);
  const sortBy = (name: CatalogSort): Column<CatalogItem>["sort"] => ({
    href: withQuery("/skills", { ...query, cursor: undefined, sort: name }),
    order: name !== sort ? undefined : name === "name" ? "ascending" : "descending",
  });
  const showsLastUse = sort !== "recency" && skills.some((skill) => skill.lastUsedAt);
  return (
    <Table
      rows={skills}
      rowKey={(skill) => skill.id}
      rowHref={(skill) => `/skills/${skill.id}`}
      columns={[
        ...(selectable.length > 0
          ? [
              {
                heading: t("Select"),
                hideHeading: true,
                cell: ({ id }: CatalogItem) => selectable.includes(id) && <SelectBox id={id} />,
              },
            ]
          : []),
        {
          heading: t("Skill"),
          grows: true,
          sort: sortBy("name"),
          cell: (skill) => <Summary skill={skill} isFavourite={favourites.includes(skill.id)} />,
        },
        {
          heading: showsLastUse ? t("Last used") : t("Updated"),
          secondary: true,
          sort: showsLastUse ? undefined : sortBy("recency"),
          cell: ({ version, updatedAt, lastUsedAt }) => (
            <div className="text-xs">
              <Time at={showsLastUse ? lastUsedAt! : updatedAt} />
              <p className="font-mono text-muted">{version}</p>
            </div>
          ),
        },
        { heading: t("Risk"), secondary: true, cell: (skill) => <RiskBadge risk={skill.risk} /> },
        {
          heading: t("Owner"),
          secondary: true,
          cell: (skill) => <span className="block max-w-32 truncate">{skill.owner ?? t("Built-in")}</span>,
        },
        {
          heading: t("Usage (30 days)"),
          sort: sortBy("use"),
          secondary: true,
          numeric: true,
          cell: (skill) => <Use stats={statsOf(skill)} />,
        },
        {
          heading: t("Success rate"),
          sort: sortBy("success"),
          secondary: true,
          numeric: true,
          cell: (skill) => formatRate(t, statsOf(skill)?.successRate ?? null),
        },
      ]}
    />
  );
}

/** A skill that only gives instructions has loads, and no calls. */
function Use({ stats }: { stats?: SkillActivity }) {
  const t = useT();
  if (!stats) return null;
  const { calls, loads, daily, dailyLoads } = stats;
  const counts = [
    calls > 0 && t("{count, plural, one {# call} other {# calls}}", { count: calls }),
    loads > 0 && t("{count, plural, one {# load} other {# loads}}", { count: loads }),
  ].filter(Boolean);
  return (
    <Sparkline daily={daily.map((count, day) => count + dailyLoads[day]!)}>
      <span className="block min-w-16 text-xs leading-tight whitespace-pre">
        {counts.join("\n") || t("None")}
      </span>
    </Sparkline>
  );
}

function Summary({ skill, isFavourite }: { skill: CatalogItem; isFavourite: boolean }) {
  const t = useT();
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <FavouriteButton skill={skill.id} isFavourite={isFavourite} />
        <TitleLink href={`/skills/${skill.id}`}>{revealHidden(skill.name)}</TitleLink>
        <span className="text-xs text-muted">{skill.namespace}</span>
        <KindBadge kind={skill.kind} />
        {skill.risk !== "low" && (
          <span className="lg:hidden">
            <RiskBadge risk={skill.risk} />
          </span>
        )}
        {skill.status !== "live" && <VersionBadge status={skill.status} />}
        {skill.matchedVersion && (
          <span className="flex items-center gap-1">
            <span className="font-mono text-xs">{skill.matchedVersion.version}</span>
            <VersionBadge status={skill.matchedVersion.status} />
          </span>
        )}
        {skill.userOnly && <Badge>{t("Hidden from models")}</Badge>}
        {skill.unavailable && (
          <span title={skill.unavailable}>
            <Badge tone="warn">{t("Unavailable")}</Badge>
          </span>
        )}
        {skill.deprecated && <Badge tone="warn">{t("Deprecated")}</Badge>}
        {skill.archived && <Badge>{t("Archived")}</Badge>}
        {skill.goneUpstream && <Badge tone="warn">{t("Missing from source")}</Badge>}
        <Tags tags={skill.tags.slice(0, 4)} />
      </div>
      <p className="line-clamp-2 text-muted">{skill.description}</p>
    </div>
  );
}
