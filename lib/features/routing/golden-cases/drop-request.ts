import { z } from "zod";

import { lockAndFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { Refusal } from "@/lib/platform/errors/errors";
import { number } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { keptView, markSkillChanged } from "./keep-request";

export const dropRequest = defineMutation({
  name: "requests.drop",
  summary: "Remove an example or a golden case that was saved in the console.",
  route: "DELETE /skills/{skill}/requests/{number}",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    number: number
      .int()
      .min(1)
      .max(2 ** 31 - 1),
  }),
  output: keptView,
  async handle({ skill, number: id }, { tx, authorize }) {
    await authorize(lockAndFindVersion(tx, skill));
    const kept = await tx.keptRequest.findFirst({ where: { id, skillId: skill } });
    if (!kept)
      throw new Refusal(
        "not_found",
        msg("saved_request_not_found", "Saved request {id} was not found in {skill}.", { skill, id }),
      );
    await tx.keptRequest.delete({ where: { id } });
    await markSkillChanged(tx, skill, kept.kind);
    return { result: kept, audit: { before: { id, kind: kept.kind } } };
  },
});
