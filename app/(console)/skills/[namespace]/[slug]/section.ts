import type { ReactNode } from "react";

import type { SkillDetail } from "@/lib/features/registry/catalog/get-skill";
import { type SKILL_TABS, skillPageUrl, type SkillTab } from "@/lib/features/registry/shared/skill-page";
import type { TestsView } from "@/lib/features/runs/shared/tests-view";
import type { Message } from "@/lib/platform/messages/message";
import type { currentPerson } from "@/lib/surfaces/web/load";
import type { Query } from "@/lib/surfaces/web/search-params";

export interface SectionProps {
  skill: SkillDetail;
  tests: TestsView;
  person: Awaited<ReturnType<typeof currentPerson>>;
  canStart: boolean;
  query: Query;
}

export interface SectionDefinition {
  label: Message;
  isHidden?: (props: SectionProps) => boolean;
  count?: (props: SectionProps) => number | undefined;
  Content: (props: SectionProps) => ReactNode | Promise<ReactNode>;
}

/** What a tab's file exports: each section that `SKILL_TABS` lists for that tab. */
export type TabSections<Tab extends SkillTab> = Record<(typeof SKILL_TABS)[Tab][number], SectionDefinition>;

/** Links to a file of the version that is open, or to one of its lines. */
export const fileLinker =
  ({ skill, query }: SectionProps) =>
  (file: string, line?: number | null) =>
    skillPageUrl(skill.id, "files", { version: query.version, file }) + (line ? `#L${line}` : "");
