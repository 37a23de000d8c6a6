import { Access } from "@/components/skill/access";
import { Manage } from "@/components/skill/manage";
import { listDependents } from "@/lib/features/registry/catalog/list-dependents";
import { can } from "@/lib/platform/kernel/access";
import { phrase } from "@/lib/platform/messages/message";
import { load } from "@/lib/surfaces/web/load";

import type { SectionProps, TabSections } from "./section";

export const SETTINGS_SECTIONS: TabSections<"settings"> = {
  access: {
    label: phrase("Access"),
    Content: ({ skill, person }) => (
      <Access skill={skill} mayConfigure={can(person, "settings.manage", skill.namespace)} />
    ),
  },
  manage: {
    label: phrase("Manage"),
    isHidden: ({ skill, person }) => !can(person, "skills.publish", skill.namespace),
    Content: ManageSection,
  },
};

async function ManageSection({ skill }: SectionProps) {
  const { items } = await load(listDependents, { skill: skill.id });
  return <Manage skill={skill} dependents={items} />;
}
