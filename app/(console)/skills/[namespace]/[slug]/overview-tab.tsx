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

async function Overview({ skill, person, cannotStart, query }: SectionProps) {
  const { items: dependents } = await load(listDependents, { skill: skill.id });
  const schedules = canSomewhere(person, "runs.readOwn")
    ? (await load(listSchedules, { skill: skill.id })).items
    : [];
  // Sections of the side column.
  const aside = (
    <>
      <FeedbackPrompt skill={skill.id} version={query.version && skill.version} />
      <ContextSection of="skill" size={skill.context} />
      <UsedBy dependents={dependents} schedules={schedules} />
      <RelatedSkills skill={skill} query={query} />
    </>
  );
  return (
    <About
      skill={skill}
      cannotStart={cannotStart}
      mayTry={can(person, "runs.start", skill.namespace) && !skill.cannotLoad}
      serverUrl={readSettings().url}
      aside={aside}
    />
  );
}
