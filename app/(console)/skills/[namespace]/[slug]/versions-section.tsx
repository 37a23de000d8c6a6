import { getT } from "@/components/language/get-t";
import { CanaryPanel } from "@/components/release/canary-panel";
import { FileChanges, PermissionChanges } from "@/components/release/diff";
import { HolderTable } from "@/components/release/holder-table";
import { VersionChoices } from "@/components/release/version-choices";
import { VersionTable } from "@/components/release/version-table";
import { Section } from "@/components/ui/layout";
import { isRunnable } from "@/lib/engine/bundle/manifest/manifest";
import { listHolders } from "@/lib/features/agents/installs/list-holders";
import { getCanary } from "@/lib/features/registry/canaries/get-canary";
import { diffVersions } from "@/lib/features/registry/catalog/diff-versions";
import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { can } from "@/lib/platform/kernel/access";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, type Query } from "@/lib/surfaces/web/search-params";

export async function VersionsSection({ skill, query }: { skill: SkillDetail; query: Query }) {
  const mayRelease = can(await currentPerson(), "skills.publish", skill.namespace) && !skill.archived;
  const comparison = skill.canary && (await load(getCanary, { skill: skill.id }));
  const holders = await load(listHolders, { skill: skill.id, limit: 20, cursor: query.holders });
  return (
    <>
      {comparison && (
        <CanaryPanel
          skill={skill.id}
          comparison={comparison}
          runnable={isRunnable(skill.manifest)}
          mayRelease={mayRelease}
        />
      )}
      <VersionTable skill={skill} mayRelease={mayRelease} query={query} />
      <HolderTable skill={skill.id} holders={holders} query={query} />
      {skill.versions.length > 1 && !skill.cannotRead && <Comparison skill={skill} query={query} />}
    </>
  );
}

async function Comparison({ skill, query }: { skill: SkillDetail; query: Query }) {
  const t = await getT();
  const numbers = skill.versions.map(({ version }) => version);
  const defaultTo = query.version ? skill.version : (skill.canary?.version ?? skill.version);
  const diff = await load(diffVersions, {
    skill: skill.id,
    from: oneOf(numbers, query.from),
    to: oneOf(numbers, query.to) ?? defaultTo,
  });

  return (
    <Section
      title={
        diff.from
          ? t("Changes from {from} to {to}", { from: diff.from, to: diff.to })
          : t("Files in {version}", { version: diff.to })
      }
    >
      <VersionChoices versions={numbers} defaultTo={defaultTo} />
      <PermissionChanges diff={diff} />
      <FileChanges files={diff.files} />
    </Section>
  );
}
