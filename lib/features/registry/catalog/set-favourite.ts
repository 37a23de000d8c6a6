import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import { skillId } from "../shared/skill-id";

export const setFavourite = defineMutation({
  name: "favourites.set",
  summary: "Add a skill to your favourites, or remove it.",
  route: "PUT /skills/{skill}/favourite",
  permission: "skills.read",
  // Otherwise a token that may only read could change them.
  consoleOnly: true,
  input: z.object({ skill: skillId, favourite: z.boolean() }),
  output: z.object({ favourite: z.boolean() }),
  async handle({ skill, favourite }, { tx, authorize, person }) {
    await authorize(tx.skill.findUnique({ where: { id: skill }, select: { namespace: true } }));
    const row = { userId: person.id, skillId: skill };
    if (favourite) await tx.favourite.createMany({ data: row, skipDuplicates: true });
    else await tx.favourite.deleteMany({ where: row });
    // Favourites are private, and grant nothing.
    return { result: { favourite }, audit: null };
  },
});
