import Link from "next/link";

import { reviewVersionAction } from "@/app/actions";
import { RiskBadge, VersionBadge } from "@/components/skill/badges";
import { ReviewPanel } from "@/components/skill/review-panel";
import { ButtonLink, DisabledButton } from "@/components/ui/button";
import { capitalize, revealHidden } from "@/components/ui/format";
import { Page } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Tabs } from "@/components/ui/tabs";
import { can } from "@/lib/kernel/access";
import { getReviewGate } from "@/lib/registry/get-review-gate";
import { getSkill, type SkillDetail } from "@/lib/registry/get-skill";
import { getStartOptions } from "@/lib/runs/get-start-options";
import { currentPerson, load } from "@/lib/web/load";
import { oneOf, withQuery } from "@/lib/web/search-params";

import { readReference, type SkillPageProps } from "./reference";
import { TabContent, TABS } from "./tab-content";

export async function generateMetadata(props: SkillPageProps) {
  return { title: (await readReference(props)).id };
}

export default async function SkillPage(props: SkillPageProps) {
  const [person, { id, reference, query }] = await Promise.all([currentPerson(), readReference(props)]);
  const skill = await load(getSkill, { skill: reference });
  const [{ cannotStart }, gate] = await Promise.all([
    load(getStartOptions, { skill: reference }),
    skill.status === "in_review" ? load(getReviewGate, { skill: `${id}@${skill.version}` }) : null,
  ]);

  const tabs = TABS.filter((name) => name !== "runs" || can(person, "runs.readOwn", skill.namespace));
  const tab = oneOf(tabs, query.tab) ?? "about";
  const counts: Partial<Record<typeof tab, number>> = {
    files: skill.files.length,
    versions: skill.versions.length,
  };
  // Under review the version is pinned, so that a newer upload can't take its place while it is being read.
  const version = gate ? skill.version : query.version;
  const runHref = withQuery(`/skills/${id}/run`, { version: skill.status === "live" ? undefined : version });

  return (
    <Page
      title={revealHidden(skill.name)}
      parent={{
        label: `Catalog · ${skill.namespace}`,
        href: withQuery("/skills", { namespace: skill.namespace }),
      }}
      badges={
        <>
          <span className="font-mono text-xs text-muted">{skill.version}</span>
          <VersionBadge status={skill.status} />
          <RiskBadge risk={skill.risk} />
        </>
      }
      lead={revealHidden(skill.description)}
      actions={
        cannotStart ? (
          <DisabledButton because={cannotStart}>Run</DisabledButton>
        ) : (
          <ButtonLink variant="primary" href={runHref}>
            Run
          </ButtonLink>
        )
      }
    >
      {gate ? (
        <ReviewPanel skill={skill} gate={gate} review={reviewVersionAction} />
      ) : (
        <VersionNotice skill={skill} />
      )}
      <Tabs
        label="Skill"
        tabs={tabs.map((name) => ({
          label: capitalize(name),
          href: withQuery(`/skills/${id}`, { version, tab: name === "about" ? undefined : name }),
          isCurrent: name === tab,
          count: counts[name],
        }))}
      />
      <TabContent tab={tab} skill={skill} query={{ ...query, version }} />
    </Page>
  );
}

/** Why this version was stopped, or which other one the reader may have come for. */
function VersionNotice({ skill: { id, version, status, versions } }: { skill: SkillDetail }) {
  if (status === "rejected" || status === "yanked") {
    const reason = versions.find((each) => each.version === version)?.reason;
    return (
      <Notice tone="warn" title={`Version ${version} was ${status}.`}>
        “{reason}”
      </Notice>
    );
  }
  const other = versions.find((each) => each.status === (status === "live" ? "in_review" : "live"));
  if (!other) return null;
  return (
    <Notice>
      <p>
        <Link className="link" href={withQuery(`/skills/${id}`, { version: other.version })}>
          Version {other.version}
        </Link>{" "}
        {other.status === "live" ? "is the live one." : "waits for review."}
      </p>
    </Notice>
  );
}
