/** The tabs of a skill's page in the console, and the sections of each, in order. */
export const SKILL_TABS = {
  review: ["review"],
  overview: ["about"],
  files: ["files", "findings"],
  quality: ["evaluations", "feedback", "tests", "routing"],
  activity: ["usage", "runs", "versions", "proposals"],
  settings: ["access", "manage"],
} as const;

export type SkillTab = keyof typeof SKILL_TABS;
export type SkillSection = (typeof SKILL_TABS)[SkillTab][number];

export const SKILL_TAB_NAMES = Object.keys(SKILL_TABS) as SkillTab[];

export const sectionsOf = (tab: SkillTab): readonly SkillSection[] => SKILL_TABS[tab];

/** The address of one section of a skill's page. `query` may name a version, a file and so on. */
export function skillPageUrl(
  id: string,
  section: SkillSection,
  query: Record<string, string | undefined> = {},
): string {
  const tab = SKILL_TAB_NAMES.find((name) => sectionsOf(name).includes(section))!;
  const isImplied = section === tab || sectionsOf(tab).length === 1;
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries({ ...query, tab, section: isImplied ? undefined : section }))
    if (value) search.set(name, value);
  return `/skills/${id}?${search.toString()}`;
}
