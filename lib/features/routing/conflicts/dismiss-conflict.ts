import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { canSeeSkill, skillId } from "@/lib/features/registry/shared/skill-id";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";

export const dismissConflict = defineMutation({
  name: "conflicts.dismiss",
  summary: "Dismiss a conflict until either skill has a new live version, or reopen it.",
  route: "PUT /skills/{skill}/dismissal",
  permission: "skills.publish",
  input: z.object({ skill: skillId, other: skillId, dismissed: z.boolean().default(true) }),
  output: z.object({ dismissed: z.boolean() }),
  async handle({ skill, other, dismissed }, { tx, authorize, person }) {
    const ours = await authorize(unsafeFindVersion(tx, skill));
    const theirs = canSeeSkill(person, other) && other !== skill && (await unsafeFindVersion(tx, other));
    if (!theirs) throw new Refusal("not_found", notFound(other));
    const [first, second] = skill < other ? [ours, theirs] : [theirs, ours];
    const data = { firstVersionId: first.id, secondVersionId: second.id };
    if (dismissed) await tx.dismissal.createMany({ data, skipDuplicates: true });
    else await tx.dismissal.deleteMany({ where: data });
    // Readers of this namespace's audit log may not be allowed to know about the other skill.
    const isNameable = theirs.namespace === ours.namespace || theirs.skill.scope.visibility === "open";
    return {
      result: { dismissed },
      audit: { after: { other: isNameable ? other : null, dismissed } },
    };
  },
});
