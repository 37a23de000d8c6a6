import { z } from "zod";

import { flag } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { dependentView, findBrokenByYank, findDependents, findDependentSkills } from "../internal/dependents";
import { unsafeFindVersion } from "../shared/find-version";
import { skillId, versionNumber } from "../shared/skill-id";

export type { Dependent } from "../internal/dependents";

export const listDependents = defineQuery({
  name: "skills.listDependents",
  summary: "List what would stop working if a skill were archived or, given `version`, if that were yanked.",
  route: "GET /skills/{skill}/dependents",
  permission: "skills.read",
  input: z.object({
    skill: skillId,
    version: versionNumber.optional(),
    skillsOnly: flag.default(false).describe("Leave out runs, schedules and tokens"),
  }),
  output: z.object({ items: z.array(dependentView) }),
  async handle({ skill: id, version: number, skillsOnly }, { db, authorize, person }) {
    const version = await authorize(unsafeFindVersion(db, number ? `${id}@${number}` : id));
    const items = number
      ? (await findBrokenByYank(db, person, version)).dependents
      : skillsOnly
        ? await findDependentSkills(db, person, id)
        : await findDependents(db, person, version.skill);
    return { items: items.filter(({ skill }) => skill || !skillsOnly) };
  },
});
