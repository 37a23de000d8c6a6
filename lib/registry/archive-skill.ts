import { z } from "zod";

import { Refusal } from "@/lib/base/errors";
import { defineMutation } from "@/lib/kernel/operation";
import { notify } from "@/lib/notifications/notify";

import { lockReplacements } from "./deprecate-skill";
import { findDependents, unsafeFindDependentSkills } from "./list-dependents";
import { skillId } from "./skill-id";
import { stewardsOf } from "./stewards";
import { lockAndFind } from "./versions";

export const archiveSkill = defineMutation({
  name: "skills.archive",
  summary:
    "Take a skill out of the catalog and stop its runs, or restore it. If anything depends on it, this says what, unless `force` is set.",
  route: "PUT /skills/{skill}/archived",
  permission: "skills.publish",
  input: z.object({ skill: skillId, archived: z.boolean(), force: z.boolean().default(false) }),
  output: z.object({ skill: z.string(), archived: z.boolean() }),
  target: (input) => input.skill,
  async handle({ skill: id, archived, force }, { tx, authorize, person }) {
    await lockReplacements(tx);
    const { skill } = await authorize(lockAndFind(tx, id));
    const result = { skill: id, archived };
    if (archived === (skill.archivedAt !== null)) return { result, audit: null };

    const reasons = archived ? (await findDependents(tx, person, skill)).map(({ reason }) => reason) : [];
    if (reasons.length > 0 && !force)
      throw new Refusal("conflict", `${id} is still depended on. ${reasons.join(" ")}`);
    await tx.skill.update({ where: { id }, data: { archivedAt: archived ? new Date() : null } });
    if (archived) {
      await tx.taskPin.deleteMany({ where: { skillId: id } });
      await tx.canary.deleteMany({ where: { skillId: id } });
      // Also those in a private namespace, which whoever archives it could not be shown.
      for (const other of await unsafeFindDependentSkills(tx, id)) {
        await notify(tx, await stewardsOf(tx, other), {
          title: `A skill that ${other.id} depends on was archived`,
          link: `/skills/${other.id}`,
        });
      }
    }
    return {
      result,
      audit: { before: { archived: !archived }, after: { archived, dependents: reasons.length } },
    };
  },
});
