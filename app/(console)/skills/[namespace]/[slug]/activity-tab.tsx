import { getT } from "@/components/language/get-t";
import { SkillProposals } from "@/components/proposal/skill-proposals";
import { RunTable } from "@/components/run/run-table";
import { Empty, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { runScope } from "@/components/usage/runs-link";
import { UsageDetails } from "@/components/usage/usage-details";
import { UsageSummary } from "@/components/usage/usage-summary";
import { getUsage } from "@/lib/features/insights/usage/get-usage";
import { listRuns } from "@/lib/features/runs/list-runs";
import { can } from "@/lib/platform/kernel/access";
import { msg, phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";
import { withQuery } from "@/lib/surfaces/web/search-params";

import { CostSection } from "./cost-section";
import type { SectionProps, TabSections } from "./section";
import { VersionsSection } from "./versions-section";

export const ACTIVITY_SECTIONS: TabSections<"activity"> = {
  usage: { label: phrase("Usage"), Content: Usage },
  runs: {
    label: msg("runs_tab", "Runs"),
    isHidden: ({ skill, person }) => !can(person, "runs.readOwn", skill.namespace),
    Content: Runs,
  },
  versions: {
    label: phrase("Versions"),
    count: ({ skill }) => skill.versions.length,
    Content: VersionsSection,
  },
  proposals: {
    label: phrase("Proposals"),
    Content: ({ skill, query }) => <SkillProposals skill={skill.id} query={query} />,
  },
};

async function Usage({ skill, person }: SectionProps) {
  const t = await getT();
  const usage = await load(getUsage, { skill: skill.id });
  const runs = runScope(person, usage, { skill: skill.id });
  const more = (
    <TextLink href={withQuery("/usage", { skill: skill.id })}>
      {t("View other periods, or by version, user or client")}
    </TextLink>
  );
  return (
    <div className="space-y-6">
      <Section title={t("Last 30 days")} aside={more}>
        <UsageSummary usage={usage} runs={runs} />
      </Section>
      <UsageDetails usage={usage} runs={runs} />
      <CostSection skill={skill.id} />
    </div>
  );
}

async function Runs({ skill, query }: SectionProps) {
  const t = await getT();
  const { items, nextCursor } = await load(listRuns, { skill: skill.id, cursor: query.cursor });
  if (items.length === 0)
    return (
      <Empty title={t("No runs to show")}>
        {t("Approvers and auditors can see all runs. Other users see only their own.")}
      </Empty>
    );
  return (
    <>
      <RunTable runs={items} />
      <Pager path={`/skills/${skill.id}`} query={query} nextCursor={nextCursor} />
    </>
  );
}
