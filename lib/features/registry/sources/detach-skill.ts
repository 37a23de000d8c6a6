import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { lockAndFindVersion } from "../shared/find-version";
import { skillId } from "../shared/skill-id";

export const DETACHED = { sourceId: null, sourcePath: null, goneUpstream: false, renamedTo: null };

export const detachSkill = defineMutation({
  name: "skills.detach",
  summary: "Keep a skill that its source no longer has. The skill is then published manually.",
  route: "DELETE /skills/{skill}/source",
  permission: "skills.publish",
  input: z.object({ skill: skillId }),
  output: z.object({ skill: z.string() }),
  async handle({ skill: id }, { tx, authorize }) {
    const { skill } = await authorize(lockAndFindVersion(tx, id));
    if (!skill.goneUpstream)
      throw new Refusal(
        "conflict",
        msg("skill_not_gone", "{skill} hasn't been removed from a source.", { skill: id }),
      );
    await tx.skill.update({ where: { id }, data: DETACHED });
    return { result: { skill: id }, audit: { before: { source: skill.sourceId } } };
  },
});
