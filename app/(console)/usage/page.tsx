import { getT, pageTitle } from "@/components/language/get-t";
import { namespaceFilter } from "@/components/skill/namespace-filter";
import { SkillLink } from "@/components/skill/skill-link";
import { appliedFilters } from "@/components/ui/applied-filters";
import { FilterProblem } from "@/components/usage/filter-problem";
import { runScope } from "@/components/usage/runs-link";
import { UsageDetails } from "@/components/usage/usage-details";
import { UsageSummary } from "@/components/usage/usage-summary";
import { getUsage } from "@/lib/features/insights/usage/get-usage";
import { formatPeriod } from "@/lib/platform/messages/format";
import { phrase } from "@/lib/platform/messages/message";
import { currentPerson, loadFiltered } from "@/lib/surfaces/web/load";
import { readQuery, type SearchParams } from "@/lib/surfaces/web/search-params";

import { Breakdown, loadBreakdown } from "./breakdown";
import { periodIn, UsagePage } from "./usage-page";

export const generateMetadata = pageTitle(phrase("Usage"));

export default async function MetricsPage({ searchParams }: { searchParams: SearchParams }) {
  const t = await getT();
  const [reader, query] = await Promise.all([currentPerson(), readQuery(searchParams)]);
  const { namespace, skill, person, client } = query;
  const narrowing = { skill, version: skill && query.version, person, client };
  const asked = { ...periodIn(query), namespace, ...narrowing };
  const [usage, breakdown] = await Promise.all([loadFiltered(getUsage, asked), loadBreakdown(query, asked)]);
  const frame = { query, filters: [namespaceFilter(t, reader), ...appliedFilters(t, narrowing)] };
  if ("code" in usage)
    return (
      <UsagePage {...frame} path="/usage" lead={t("How often skills are used and how well they work.")}>
        <FilterProblem path="/usage" query={query} problem={usage} />
      </UsagePage>
    );

  const days = { period: formatPeriod(t, usage), zone: usage.timeZone };
  const runs = runScope(reader, usage, { namespace, ...narrowing });
  return (
    <UsagePage
      {...frame}
      path="/usage"
      lead={
        skill
          ? t.rich("{skill}, {period} (time zone: {zone})", { ...days, skill: <SkillLink id={skill} /> })
          : t("{period} (time zone: {zone})", days)
      }
    >
      <UsageSummary usage={usage} runs={runs} />
      <UsageDetails usage={usage} runs={runs} />
      {usage.total.calls + usage.total.loads > 0 && breakdown && (
        <Breakdown {...breakdown} query={query} asked={asked} runs={runs} />
      )}
    </UsagePage>
  );
}
