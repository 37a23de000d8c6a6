import { z } from "zod";

import { namespacesWhere } from "@/lib/platform/kernel/access";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { countConflicts, countUncovered, DEFAULT_MIN_SCORE, findConflicts } from "../shared/conflict-report";

const MAX_LISTED = 2;

/** For the overview, which must not wait for the catalog's index, the evidence or a model. */
export const summarizeConflicts = defineQuery({
  name: "conflicts.summarize",
  summary: "Count the unresolved conflicts, and name the worst.",
  permission: "skills.read",
  input: z.object({}),
  output: z.object({
    items: z.array(z.object({ skills: z.tuple([z.string(), z.string()]), score: z.number() })),
    total: z.number(),
    /** None is listed, but the report doesn't cover the latest change yet. */
    isUnknown: z.boolean(),
  }),
  async handle(_, { db, person }) {
    const namespaces = namespacesWhere(person, "skills.read");
    const filter = { namespaces, minScore: DEFAULT_MIN_SCORE, dismissed: false };
    const count = () => countConflicts(db, filter);
    const [items, total] = await Promise.all([findConflicts(db, filter, MAX_LISTED), count()]);
    // Counted again afterwards, in case the report was finished in between.
    const isUnknown = total === 0 && ((await countUncovered(db, namespaces)) > 0 || (await count()) > 0);
    return { items, total, isUnknown };
  },
});
