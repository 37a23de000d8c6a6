import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { actorName, notifyOfChange } from "../internal/notify-of-change";
import { lockAndFindVersion } from "../shared/find-version";
import { skillId } from "../shared/skill-id";

export const reinstateSkill = defineMutation({
  name: "skills.reinstate",
  summary: "End a skill's deprecation, so that it takes its own calls again.",
  route: "DELETE /skills/{skill}/deprecation",
  permission: "skills.publish",
  input: z.object({ skill: skillId }),
  output: z.object({ skill: z.string() }),
  async handle({ skill: id }, { tx, authorize, actor }) {
    const { skill } = await authorize(lockAndFindVersion(tx, id));
    const { replacementId } = skill;
    await tx.skill.update({ where: { id }, data: { replacementId: null, replacementInput: null } });
    if (replacementId)
      await notifyOfChange(tx, actor, skill, {
        title: msg("skill_reinstated_by", "{actor} ended the deprecation of {skill}", {
          actor: actorName(actor),
          skill: id,
        }),
      });
    return {
      result: { skill: id },
      audit: replacementId ? { before: { replacement: replacementId } } : null,
    };
  },
});
