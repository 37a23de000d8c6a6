import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { defineMutation } from "@/lib/platform/kernel/operation";

export const removeFeedback = defineMutation({
  name: "feedback.remove",
  summary: "Remove your feedback on a version.",
  route: "DELETE /skills/{skill}/versions/{version}/feedback",
  permission: "skills.read",
  input: z.object({ skill: skillId, version: versionNumber }),
  output: z.object({ removed: z.boolean() }),
  target: ({ skill, version }) => `${skill}@${version}`,
  async handle({ skill, version }, { tx, authorize, person }) {
    const { id } = await authorize(unsafeFindVersion(tx, `${skill}@${version}`));
    const { count } = await tx.feedback.deleteMany({ where: { versionId: id, userId: person.id } });
    return { result: { removed: count > 0 }, audit: count > 0 ? {} : null };
  },
});
