import {
  configureSkillAction,
  releaseVersionAction,
  restrictRunnersAction,
  yankVersionAction,
} from "@/app/actions";
import { RunTable } from "@/components/run/run-table";
import { About } from "@/components/skill/about";
import { Access } from "@/components/skill/access";
import { FileBrowser } from "@/components/skill/file-browser";
import { VersionTable } from "@/components/skill/version-table";
import { Empty } from "@/components/ui/layout";
import { Pager } from "@/components/ui/pager";
import { UsageSummary } from "@/components/usage/usage-summary";
import { readSettings } from "@/lib/base/settings";
import { getUsage } from "@/lib/insights/get-usage";
import { can } from "@/lib/kernel/access";
import { getFile } from "@/lib/registry/get-file";
import type { SkillDetail } from "@/lib/registry/get-skill";
import { listRuns } from "@/lib/runs/list-runs";
import { currentPerson, load } from "@/lib/web/load";
import { type Query, withQuery } from "@/lib/web/search-params";

export const TABS = ["about", "files", "versions", "runs", "usage", "access"] as const;

export async function TabContent({
  tab,
  skill,
  query,
}: {
  tab: (typeof TABS)[number];
  skill: SkillDetail;
  query: Query;
}) {
  const person = await currentPerson();
  const path = `/skills/${skill.id}`;
  const hrefOfFile = (file: string) => withQuery(path, { version: query.version, tab: "files", file });

  switch (tab) {
    case "about":
      return <About skill={skill} serverUrl={readSettings().url} hrefOfFile={hrefOfFile} />;
    case "files": {
      const first = skill.manifest.executor?.file ?? skill.files[0]?.path ?? "";
      const open = await load(getFile, {
        skill: skill.id,
        version: skill.version,
        path: query.file ?? first,
      });
      return <FileBrowser files={skill.files} open={open} hrefOfFile={hrefOfFile} />;
    }
    case "versions": {
      const controls = { release: releaseVersionAction, yank: yankVersionAction };
      return (
        <VersionTable
          skill={skill}
          controls={can(person, "skills.publish", skill.namespace) ? controls : undefined}
        />
      );
    }
    case "runs": {
      const { items, nextCursor } = await load(listRuns, { skill: skill.id, cursor: query.cursor });
      if (items.length === 0)
        return (
          <Empty title="No runs that you can see">
            Approvers and auditors see everyone's runs. Others see their own.
          </Empty>
        );
      return (
        <>
          <RunTable runs={items} />
          <Pager path={path} query={query} nextCursor={nextCursor} />
        </>
      );
    }
    case "usage":
      return <UsageSummary usage={await load(getUsage, { skill: skill.id })} />;
    case "access": {
      const configure = can(person, "settings.manage", skill.namespace) ? configureSkillAction : undefined;
      return <Access skill={skill} restrict={restrictRunnersAction} configure={configure} />;
    }
  }
}
