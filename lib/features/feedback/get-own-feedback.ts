import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineQuery } from "@/lib/platform/kernel/operation";

import { findRatedVersion } from "./internal/given-version";

const ownFeedback = z.object({
  skill: z.string(),
  version: z.string(),
  answer: z.object({ helpful: z.boolean(), comment: z.string().nullable() }).nullable(),
});

export type OwnFeedback = z.output<typeof ownFeedback>;

export const getOwnFeedback = defineQuery({
  name: "feedback.getOwn",
  summary:
    "Get the version that your feedback would count for, and your answer. Null if there is no such version.",
  route: "GET /skills/{skill}/feedback/own",
  permission: "skills.read",
  input: z.object({ skill: skillId, version: versionNumber.optional() }),
  output: ownFeedback.nullable(),
  async handle({ skill, version: named }, { db, authorize, person }) {
    const found = await authorize(unsafeFindVersion(db, named ? `${skill}@${named}` : skill));
    const version = await findRatedVersion(db, person.id, found, named !== undefined);
    if (version instanceof Refusal) return null;
    const answer = await db.feedback.findUnique({
      where: { versionId_userId: { versionId: version.id, userId: person.id } },
    });
    return { skill, version: version.number, answer };
  },
});
