import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import { lockAndFindVersion } from "../shared/find-version";
import { skillId } from "../shared/skill-id";

export const skillSettings = z.object({
  treatAsHighRisk: z.boolean(),
  selfConfirm: z.boolean(),
  selfReview: z.boolean(),
  serverOnly: z.boolean(),
});

export const configureSkill = defineMutation({
  name: "skills.configure",
  summary:
    "Raise a skill to high risk, keep it from being installed, or let people confirm their own runs of it or review their own versions.",
  route: "PUT /skills/{skill}/settings",
  permission: "settings.manage",
  consoleOnly: true,
  input: skillSettings.partial().extend({ skill: skillId }),
  output: skillSettings,
  async handle({ skill: id, ...changes }, { tx, authorize }) {
    const { skill } = await authorize(lockAndFindVersion(tx, id));
    const after = skillSettings.parse(await tx.skill.update({ where: { id }, data: changes }));
    return { result: after, audit: { before: skillSettings.parse(skill), after } };
  },
});
