import { z } from "zod";

import { namespacesWhere } from "@/lib/platform/kernel/access";
import { text } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";

/** Not part of `skills.list`, so that a search costs no further query. */
export const checkFavourites = defineQuery({
  name: "favourites.check",
  summary: "Tell which of some skills are your favourites.",
  permission: "skills.read",
  input: z.object({ skills: z.array(text(300)).max(LIMITS.pageSize) }),
  output: z.object({ favourites: z.array(z.string()) }),
  async handle({ skills }, { db, person }) {
    const skill = { id: { in: skills }, namespace: { in: namespacesWhere(person, "skills.read") } };
    const rows = await db.favourite.findMany({ where: { userId: person.id, skill } });
    return { favourites: rows.map(({ skillId }) => skillId) };
  },
});
