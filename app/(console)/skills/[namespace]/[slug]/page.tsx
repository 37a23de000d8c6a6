import { redirect } from "next/navigation";

import { EditSkillAction } from "@/components/draft/edit-skill-action";
import { getT } from "@/components/language/get-t";
import { OpenProposalsNotice } from "@/components/proposal/skill-proposals";
import { KindBadge, RiskBadge, SkillStatusBadge } from "@/components/skill/badges";
import { FavouriteButton } from "@/components/skill/favourite-button";
import { UnavailableNotice, LifecycleNotice, VersionNotice } from "@/components/skill/notices";
import { TestsBadge } from "@/components/skill/test-results";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { revealHidden } from "@/components/ui/format";
import { Page } from "@/components/ui/layout";
import { LongText } from "@/components/ui/long-text";
import { checkFavourites } from "@/lib/features/registry/catalog/check-favourites";
import { getSkill } from "@/lib/features/registry/catalog/get-skill";
import { sectionsOf, SKILL_TAB_NAMES, skillPageUrl } from "@/lib/features/registry/shared/skill-page";
import { getStartOptions } from "@/lib/features/runs/get-start-options";
import { getTests } from "@/lib/features/runs/test-cases/get-tests";
import { can } from "@/lib/platform/kernel/access";
import { msg } from "@/lib/platform/messages/message";
import { currentPerson, load } from "@/lib/surfaces/web/load";
import { oneOf, withQuery } from "@/lib/surfaces/web/search-params";

import { readReference, type SkillPageProps } from "./reference";
import { SkillTabs } from "./skill-tabs";

export async function generateMetadata(props: SkillPageProps) {
  return { title: (await readReference(props)).id };
}

export default async function SkillPage(props: SkillPageProps) {
  const t = await getT();
  const [person, { id, reference, query }] = await Promise.all([currentPerson(), readReference(props)]);
  // Each section used to be a tab, and bookmarks and stored notifications still say so.
  const moved = oneOf(SKILL_TAB_NAMES.flatMap(sectionsOf), query.tab);
  if (moved && !oneOf(SKILL_TAB_NAMES, moved)) redirect(skillPageUrl(id, moved, query));
  const skill = await load(getSkill, { skill: reference });
  // A call may be redirected, or go to a canary, so those may run even if this version only gives instructions.
  const mayBeRunnable = skill.kind !== "instructions" || skill.deprecated || skill.canary !== null;
  const [start, { favourites }, tests] = await Promise.all([
    mayBeRunnable ? load(getStartOptions, { skill: reference }) : null,
    load(checkFavourites, { skills: [skill.id] }),
    load(getTests, { skill: `${id}@${skill.version}` }),
  ]);
  const canStart = start !== null && !start.cannotStart;

  // During a review, links pin the version, so that a newer upload can't replace the one being read.
  const version = skill.status === "in_review" ? skill.version : query.version;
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
          <FavouriteButton skill={skill.id} isFavourite={favourites.length > 0} />
          <span className="font-mono text-xs text-muted">{skill.version}</span>
          <SkillStatusBadge skill={skill} />
          <KindBadge kind={skill.kind} />
          <RiskBadge risk={skill.risk} />
          <TestsBadge status={tests.status} />
          {skill.source && <Badge>{t("Synced")}</Badge>}
          {skill.settings.serverOnly && <Badge>{t("Server-only")}</Badge>}
        </>
      }
      lead={
        <div className="text-ink">
          <LongText text={revealHidden(skill.description)} />
        </div>
      }
      actions={
        <>
          <EditSkillAction skill={skill} mayPublish={can(person, "skills.publish", skill.namespace)} />
          {can(person, "runs.start", skill.namespace) && (
            <ButtonLink
              variant={skill.kind === "instructions" ? "primary" : "secondary"}
              href={withQuery(`/skills/${id}/try`, asked)}
            >
              {t(msg("try_verb", "Try"))}
            </ButtonLink>
          )}
          {!canStart ? (
            skill.kind !== "instructions" && (
              <DisabledButton
                reason={skill.unavailable ? t("This skill is unavailable.") : start!.cannotStart!}
              >
                {t(msg("run_verb", "Run"))}
              </DisabledButton>
            )
          ) : (
            <>
              <ButtonLink href={withQuery(`/skills/${id}/schedule`, asked)}>
                {t(msg("schedule_verb", "Schedule"))}
              </ButtonLink>
              <ButtonLink variant="primary" href={withQuery(`/skills/${id}/run`, asked)}>
                {t(msg("run_verb", "Run"))}
              </ButtonLink>
            </>
          )}
        </>
      }
    >
      <LifecycleNotice skill={skill} />
      <VersionNotice skill={skill} />
      <UnavailableNotice skill={skill} />
      {query.section !== "proposals" && <OpenProposalsNotice skill={id} />}
      <SkillTabs
        skill={skill}
        tests={tests}
        person={person}
        canStart={canStart}
        query={{ ...query, version }}
      />
    </Page>
  );
}
