import { ContextSection } from "@/components/cost/context-size";
import { FeedbackPrompt } from "@/components/feedback/feedback-prompt";
import { About } from "@/components/skill/about";
import { UsedBy } from "@/components/skill/used-by";
import { listDependents } from "@/lib/features/registry/catalog/list-dependents";
import { listSchedules } from "@/lib/features/schedules/list-schedules";
import { can, canSomewhere } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";
import { load } from "@/lib/surfaces/web/load";

import { RelatedSkills } from "./related-skills";
import { type SectionProps, type TabSections } from "./section";

export const OVERVIEW_SECTIONS: TabSections<"overview"> = {
  about: { label: phrase("Overview"), Content: Overview },
};

async function Dependents({ skill, person }: Pick<SectionProps, "skill" | "person">) {
  const [dependents, schedules] = await Promise.all([
    load(listDependents, { skill: skill.id, skillsOnly: true }),
    canSomewhere(person, "runs.readOwn") ? load(listSchedules, { skill: skill.id }) : null,
  ]);
  return <UsedBy dependents={dependents.items} schedules={schedules?.items ?? []} />;
}

function Overview({ skill, person, canStart, query }: SectionProps) {
  // Sections of the side column.
  const aside = (
    <>
      <FeedbackPrompt skill={skill.id} version={query.version && skill.version} />
      <ContextSection of="skill" size={skill.context} />
      <Dependents skill={skill} person={person} />
      <RelatedSkills skill={skill} query={query} />
    </>
  );
  return (
    <About
      skill={skill}
      canStart={canStart}
      mayTry={can(person, "runs.start", skill.namespace) && !skill.cannotLoad}
      serverUrl={readSettings().url}
      aside={aside}
    />
  );
}
