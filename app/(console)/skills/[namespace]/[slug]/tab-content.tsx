import { getT } from "@/components/language/get-t";
import { RunTable } from "@/components/run/run-table";
import { About } from "@/components/skill/about";
import { Access } from "@/components/skill/access";
import { FileBrowser } from "@/components/skill/file-browser";
import { Manage } from "@/components/skill/manage";
import { ReviewPanel } from "@/components/skill/review-panel";
import { TestResults } from "@/components/skill/test-results";
import { UsedBy } from "@/components/skill/used-by";
import { Empty, Section } from "@/components/ui/layout";
import { TextLink } from "@/components/ui/link";
import { Pager } from "@/components/ui/pager";
import { runScope } from "@/components/usage/runs-link";
import { UsageDetails } from "@/components/usage/usage-details";
import { UsageSummary } from "@/components/usage/usage-summary";
import { isSkillFile } from "@/lib/engine/bundle/upload/listing";
import { getUsage } from "@/lib/features/insights/usage/get-usage";
import { diffVersions } from "@/lib/features/registry/catalog/diff-versions";
import { getFile } from "@/lib/features/registry/catalog/get-file";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { listDependents } from "@/lib/features/registry/catalog/list-dependents";
import { getReviewGate } from "@/lib/features/registry/reviews/get-review-gate";
import { listRuns } from "@/lib/features/runs/list-runs";
import type { TestsView } from "@/lib/features/runs/shared/tests-view";
import { listSchedules } from "@/lib/features/schedules/list-schedules";
import { can, canSomewhere } from "@/lib/platform/kernel/access";
import { readSettings } from "@/lib/platform/settings/settings";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { type Query, withQuery } from "@/lib/surfaces/web/search-params";

import { FindingsTab } from "./findings-tab";
import { RelatedSkills } from "./related-skills";
import { RoutingTab } from "./routing-tab";
import { VersionsTab } from "./versions-tab";

export const TABS = [
  "review",
  "about",
  "files",
  "findings",
  "tests",
  "routing",
  "versions",
  "runs",
  "usage",
  "access",
  "manage",
] as const;
export type SkillTab = (typeof TABS)[number];

export async function TabContent({
  tab,
  skill,
  tests,
  query,
}: {
  tab: SkillTab;
  skill: SkillDetail;
  tests: TestsView;
  query: Query;
}) {
  const t = await getT();
  const person = await currentPerson();
  const path = `/skills/${skill.id}`;
  const hrefOfFile = (file: string, line?: number | null) =>
    withQuery(path, { version: query.version, tab: "files", file }) + (line ? `#L${line}` : "");
  if (skill.cannotRead && (tab === "files" || tab === "findings"))
    return <Empty title={t("You can't view this skill's files")}>{skill.cannotRead}</Empty>;

  switch (tab) {
    case "review": {
      const gate = await load(getReviewGate, { skill: `${skill.id}@${skill.version}` });
      const diff = skill.cannotRead ? null : await load(diffVersions, { skill: skill.id, to: skill.version });
      return <ReviewPanel skill={skill} gate={gate} diff={diff} hrefOfFile={hrefOfFile} />;
    }
    case "about": {
      const { items: dependents } = await load(listDependents, { skill: skill.id });
      const schedules = canSomewhere(person, "runs.readOwn")
        ? (await load(listSchedules, { skill: skill.id })).items
        : [];
      const usedBy = (
        <>
          <UsedBy dependents={dependents} schedules={schedules} />
          <RelatedSkills skill={skill} query={query} />
        </>
      );
      return <About skill={skill} serverUrl={readSettings().url} hrefOfFile={hrefOfFile} usedBy={usedBy} />;
    }
    case "files": {
      const first = (skill.files.find((file) => isSkillFile(file.path)) ?? skill.files[0]!).path;
      const part = /^[1-9]\d{0,3}$/.test(query.part ?? "") ? Number(query.part) : 1;
      const open = await load(getFile, {
        skill: skill.id,
        version: skill.version,
        path: query.file ?? first,
        part,
      });
      return (
        <FileBrowser
          skill={skill}
          open={open}
          part={part}
          hrefOfFile={hrefOfFile}
          mayPublish={can(person, "skills.publish", skill.namespace)}
        />
      );
    }
    case "findings":
      return <FindingsTab skill={skill} hrefOfFile={hrefOfFile} />;
    case "tests":
      return <TestResults skill={`${skill.id}@${skill.version}`} tests={tests} />;
    case "routing":
      return <RoutingTab skill={skill} />;
    case "versions":
      return <VersionsTab skill={skill} query={query} />;
    case "manage": {
      const { items } = await load(listDependents, { skill: skill.id });
      return <Manage skill={skill} dependents={items} />;
    }
    case "runs": {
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
          <Pager path={path} query={query} nextCursor={nextCursor} />
        </>
      );
    }
    case "usage": {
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
        </div>
      );
    }
    case "access":
      return <Access skill={skill} mayConfigure={can(person, "settings.manage", skill.namespace)} />;
  }
}
