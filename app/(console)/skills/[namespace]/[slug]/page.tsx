import { getT } from "@/components/language/get-t";
import { RiskBadge, SkillStatusBadge } from "@/components/skill/badges";
import { UnavailableNotice, LifecycleNotice, VersionNotice } from "@/components/skill/notices";
import { TestsBadge } from "@/components/skill/test-results";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Page } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import { Tabs } from "@/components/ui/tabs";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { getStartOptions } from "@/lib/features/runs/get-start-options";
import { getTests } from "@/lib/features/runs/test-cases/get-tests";
import { can } from "@/lib/platform/kernel/access";
import { type Message, msg, phrase } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, withQuery } from "@/lib/surfaces/web/search-params";

import { readReference, type SkillPageProps } from "./reference";
import { type SkillTab, TabContent, TABS } from "./tab-content";

const TAB_LABELS: Record<SkillTab, Message> = {
  review: phrase("Review"),
  about: phrase("About"),
  files: phrase("Files"),
  findings: phrase("Findings"),
  tests: phrase("Tests"),
  routing: phrase("Routing"),
  versions: phrase("Versions"),
  runs: msg("runs_tab", "Runs"),
  usage: phrase("Usage"),
  access: phrase("Access"),
  manage: phrase("Manage"),
};

export async function generateMetadata(props: SkillPageProps) {
  return { title: (await readReference(props)).id };
}

export default async function SkillPage(props: SkillPageProps) {
  const t = await getT();
  const [person, { id, reference, query }] = await Promise.all([currentPerson(), readReference(props)]);
  const skill = await load(getSkill, { skill: reference });
  const { cannotStart } = await load(getStartOptions, { skill: reference });
  const tests = await load(getTests, { skill: `${id}@${skill.version}` });

  const isInReview = skill.status === "in_review";
  const isHidden: Partial<Record<SkillTab, boolean>> = {
    review: !isInReview,
    tests: tests.status === "none",
    runs: !can(person, "runs.readOwn", skill.namespace),
    manage: !can(person, "skills.publish", skill.namespace),
  };
  const tabs = TABS.filter((name) => !isHidden[name]);
  const tab = oneOf(tabs, query.tab) ?? tabs[0]!;
  const counts: Partial<Record<SkillTab, number>> = {
    files: skill.files.length,
    findings: skill.findings.length || undefined,
    versions: skill.versions.length,
  };
  // During a review, links pin the version, so that a newer upload can't replace the one being read.
  const version = isInReview ? skill.version : query.version;
  const asked = { version: skill.status === "live" ? undefined : version };

  return (
    <Page
      title={revealHidden(skill.name)}
      parent={{
        label: t("Catalog · {namespace}", { namespace: skill.namespace }),
        href: withQuery("/skills", { namespace: skill.namespace }),
      }}
      badges={
        <>
          <span className="font-mono text-xs text-muted">{skill.version}</span>
          <SkillStatusBadge skill={skill} />
          {skill.manifest.chain && <Badge tone="accent">{t("Chain")}</Badge>}
          <RiskBadge risk={skill.risk} />
          <TestsBadge status={tests.status} />
          {skill.source && <Badge>{t("Synced")}</Badge>}
          {skill.settings.serverOnly && <Badge>{t("Server-only")}</Badge>}
        </>
      }
      lead={<LongText text={revealHidden(skill.description)} />}
      actions={
        cannotStart ? (
          <DisabledButton reason={skill.unavailable ? t("This skill is unavailable.") : cannotStart}>
            {t(msg("run_verb", "Run"))}
          </DisabledButton>
        ) : (
          <>
            <ButtonLink href={withQuery(`/skills/${id}/schedule`, asked)}>
              {t(msg("schedule_verb", "Schedule"))}
            </ButtonLink>
            <ButtonLink variant="primary" href={withQuery(`/skills/${id}/run`, asked)}>
              {t(msg("run_verb", "Run"))}
            </ButtonLink>
          </>
        )
      }
    >
      <LifecycleNotice skill={skill} />
      <VersionNotice skill={skill} />
      <UnavailableNotice skill={skill} />
      <Tabs
        label={t("Skill")}
        tabs={tabs.map((name) => ({
          label: t(TAB_LABELS[name]),
          href: withQuery(`/skills/${id}`, { version, tab: name === tabs[0] ? undefined : name }),
          isCurrent: name === tab,
          count: counts[name],
        }))}
      />
      <TabContent tab={tab} skill={skill} tests={tests} query={{ ...query, version }} />
    </Page>
  );
}
