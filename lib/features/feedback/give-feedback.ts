import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { takeLock } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";

import { findRatedVersion } from "./internal/given-version";

export const giveFeedback = defineMutation({
  name: "feedback.give",
  summary: "Say whether a skill helped, and why. It replaces your earlier answer for the same version.",
  route: "POST /skills/{skill}/feedback",
  permission: "skills.read",
  input: z.object({
    skill: skillId,
    helpful: z.boolean(),
    comment: text(LIMITS.feedbackLength)
      .nullish()
      .describe("If left out, an unchanged answer keeps its comment"),
    version: versionNumber.optional().describe("By default, the version that you were last given"),
  }),
  output: z.object({
    skill: z.string(),
    version: z.string(),
    helpful: z.boolean(),
    comment: z.string().nullable(),
  }),
  async handle({ skill, version: named, helpful, comment: given }, { tx, authorize, person }) {
    const reference = named ? `${skill}@${named}` : skill;
    const found = await authorize(unsafeFindVersion(tx, reference), reference);
    const version = await findRatedVersion(tx, person.id, found, named !== undefined);
    if (version instanceof Refusal) throw version;

    const key = { versionId: version.id, userId: person.id };
    const where = { versionId_userId: key };
    await takeLock(tx, `feedback ${person.id}`);
    const earlier = await tx.feedback.findUnique({ where });
    const isSame = earlier?.helpful === helpful;
    const comment = given === undefined && isSame ? earlier.comment : given || null;
    const result = { skill, version: version.number, helpful, comment };
    if (isSame && earlier.comment === comment) return { result, audit: null };

    const answer = { helpful, comment, client: person.client };
    await tx.feedback.upsert({
      where,
      create: { ...key, skillId: skill, ...answer },
      update: { ...answer, at: new Date() },
    });
    // The audit log is never pruned, so the comment stays out of it.
    return { result, audit: { target: `${skill}@${version.number}`, after: { helpful } } };
  },
});
