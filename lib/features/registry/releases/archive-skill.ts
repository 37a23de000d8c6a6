import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg, sentences } from "@/lib/platform/messages/message";

import { endCanary } from "../canaries/shared/canary-lifecycle";
import { findDependents, unsafeFindDependentSkills } from "../internal/dependents";
import { notifyDependents, notifyOfChange } from "../internal/notify-of-change";
import { lockReplacements } from "../internal/redirects";
import { lockAndFindVersion } from "../shared/find-version";
import { skillId } from "../shared/skill-id";

export const archiveSkill = defineMutation({
  name: "skills.archive",
  summary:
    "Take a skill out of the catalog and stop its runs, or restore it. If anything depends on it, this says what, unless `force` is set.",
  route: "PUT /skills/{skill}/archived",
  permission: "skills.publish",
  input: z.object({
    skill: skillId,
    archived: z.boolean(),
    force: z.boolean().default(false),
    reason: text(2000).optional(),
  }),
  output: z.object({ skill: z.string(), archived: z.boolean() }),
  async handle({ skill: id, archived, force, reason }, { tx, authorize, person }) {
    await lockReplacements(tx);
    const { skill } = await authorize(lockAndFindVersion(tx, id));
    const result = { skill: id, archived };
    if (archived === (skill.archivedAt !== null)) return { result, audit: null };

    const reasons = archived ? (await findDependents(tx, person, skill)).map((each) => each.reason) : [];
    if (reasons[0] && !force)
      throw new Refusal(
        "conflict",
        msg("skill_in_use", "{skill} is still in use. {reasons}", {
          skill: id,
          reasons: sentences(reasons[0], ...reasons.slice(1)),
        }),
      );
    await tx.skill.update({ where: { id }, data: { archivedAt: archived ? new Date() : null } });
    if (archived) {
      await tx.taskPin.deleteMany({ where: { skillId: id } });
      await endCanary(tx, id);
      await notifyDependents(tx, await unsafeFindDependentSkills(tx, id), "archived");
    }
    await notifyOfChange(tx, person, skill, {
      title: archived
        ? msg("skill_archived_by", "{actor} archived {skill}", { actor: person.name, skill: id })
        : msg("skill_restored_by", "{actor} restored {skill}", { actor: person.name, skill: id }),
      reason,
    });
    return {
      result,
      audit: {
        before: { archived: !archived },
        after: { archived, dependents: reasons.length, ...(reason && { reason }) },
      },
    };
  },
});
