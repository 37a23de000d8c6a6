import { useT } from "#use-t";
import { SubTabs } from "@/components/ui/sub-tabs";
import { Tabs } from "@/components/ui/tabs";
import {
  sectionsOf,
  SKILL_TAB_NAMES,
  skillPageUrl,
  type SkillSection,
  type SkillTab,
} from "@/lib/features/registry/shared/skill-page";
import { type Message, phrase } from "@/lib/platform/messages/message";
import { oneOf, withQuery } from "@/lib/surfaces/web/search-params";

import { ACTIVITY_SECTIONS } from "./activity-tab";
import { FILES_SECTIONS } from "./files-tab";
import { OVERVIEW_SECTIONS } from "./overview-tab";
import { QUALITY_SECTIONS } from "./quality-tab";
import { REVIEW_SECTIONS } from "./review-tab";
import type { SectionDefinition, SectionProps } from "./section";
import { SETTINGS_SECTIONS } from "./settings-tab";

const TAB_LABELS: Record<SkillTab, Message> = {
  review: phrase("Review"),
  overview: phrase("Overview"),
  files: phrase("Files"),
  quality: phrase("Quality"),
  activity: phrase("Activity"),
  settings: phrase("Settings"),
};

const SECTIONS: Record<SkillSection, SectionDefinition> = {
  ...REVIEW_SECTIONS,
  ...OVERVIEW_SECTIONS,
  ...FILES_SECTIONS,
  ...QUALITY_SECTIONS,
  ...ACTIVITY_SECTIONS,
  ...SETTINGS_SECTIONS,
};

/** The tabs, the open tab's sections, and the open section. An address that names none opens the first. */
export function SkillTabs(props: SectionProps) {
  const t = useT();
  const { id } = props.skill;
  const { version, ...query } = props.query;
  const shownIn = (name: SkillTab) => sectionsOf(name).filter((each) => !SECTIONS[each].isHidden?.(props));
  const tabs = SKILL_TAB_NAMES.filter((name) => shownIn(name).length > 0);
  const tab = oneOf(tabs, query.tab) ?? tabs[0]!;
  const sections = shownIn(tab);
  const section = oneOf(sections, query.section) ?? sections[0]!;
  const { Content } = SECTIONS[section];
  return (
    <>
      <div className="space-y-3">
        <Tabs
          label={t("Skill")}
          tabs={tabs.map((name) => ({
            label: t(TAB_LABELS[name]),
            href: withQuery(`/skills/${id}`, { version, tab: name === tabs[0] ? undefined : name }),
            isCurrent: name === tab,
          }))}
        />
        {sectionsOf(tab).length > 1 && (
          <SubTabs
            label={t("Sections")}
            tabs={sections.map((name) => ({
              label: t(SECTIONS[name].label),
              href: skillPageUrl(id, name, { version }),
              isCurrent: name === section,
              count: SECTIONS[name].count?.(props),
            }))}
          />
        )}
      </div>
      <Content {...props} />
    </>
  );
}
