import { useT } from "#use-t";
import { Badge } from "@/components/ui/badge";
import { revealHidden } from "@/components/ui/format";
import { TitleLink } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { Sparkline } from "@/components/usage/sparkline";
import type { SkillStats } from "@/lib/features/insights/usage/list-skill-stats";
import type { CatalogItem } from "@/lib/features/registry/shared/skill-view";
import { formatRate } from "@/lib/platform/messages/format";

import { RiskBadge, VersionBadge } from "./badges";
import { SelectBox } from "./selection";
import { Tags } from "./tags";

export function CatalogTable({
  skills,
  stats,
  selectable,
}: {
  skills: CatalogItem[];
  stats: SkillStats[];
  selectable: string[];
}) {
  const t = useT();
  const statsOf = ({ id }: CatalogItem) => stats.find((each) => each.skill === id);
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
        { heading: t("Skill"), grows: true, cell: (skill) => <Summary skill={skill} /> },
        {
          heading: t("Version"),
          secondary: true,
          cell: (skill) => <span className="font-mono text-xs">{skill.version}</span>,
        },
        { heading: t("Risk"), secondary: true, cell: (skill) => <RiskBadge risk={skill.risk} /> },
        {
          heading: t("Owner"),
          secondary: true,
          cell: (skill) => <span className="block max-w-32 truncate">{skill.owner ?? t("Built-in")}</span>,
        },
        {
          heading: t("Usage (30 days)"),
          secondary: true,
          numeric: true,
          cell: (skill) => <Use stats={statsOf(skill)} />,
        },
        {
          heading: t("Success rate"),
          secondary: true,
          numeric: true,
          cell: (skill) => formatRate(t, statsOf(skill)?.successRate ?? null),
        },
      ]}
    />
  );
}

/** A skill that only gives instructions has loads, and no calls. */
function Use({ stats }: { stats?: SkillStats }) {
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

function Summary({ skill }: { skill: CatalogItem }) {
  const t = useT();
  return (
    <div className="space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <TitleLink href={`/skills/${skill.id}`}>{revealHidden(skill.name)}</TitleLink>
        <span className="text-xs text-muted">{skill.namespace}</span>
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
