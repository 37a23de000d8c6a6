import { z } from "zod";

import { namespacesWhere } from "@/lib/kernel/access";
import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/kernel/paging";

import { reviewObstacle } from "./review-rule";
import { risk } from "./skill-view";
import { effectiveRisk, withSkill } from "./versions";

const reviewView = z.object({
  skill: z.string(),
  version: z.string(),
  name: z.string(),
  risk,
  publisher: z.string().nullable(),
  publishedAt: z.date(),
  mayReview: z.boolean(),
});

export type ReviewView = z.output<typeof reviewView>;

export const listReviews = defineQuery({
  name: "reviews.list",
  summary: "List the versions that wait for review, oldest first: those that you may review, and your own.",
  route: "GET /reviews",
  permission: "skills.read",
  input: z.object(byOffset),
  output: pageOf(reviewView),
  async handle(paging, { db, person }) {
    const waiting = await db.version.findMany({
      where: {
        state: "in_review",
        skill: { archivedAt: null },
        OR: [
          { skill: { namespace: { in: namespacesWhere(person, "versions.review") } } },
          { skill: { namespace: { in: namespacesWhere(person, "skills.read") } }, publisherId: person.id },
        ],
      },
      ...withSkill,
      include: { ...withSkill.include, publisher: { select: { name: true } } },
      orderBy: { publishedAt: "asc" },
    });
    const reviews = waiting.map((version) => ({
      ...version,
      skill: version.skillId,
      version: version.number,
      risk: effectiveRisk(version, version.skill),
      publisher: version.publisher?.name ?? null,
      mayReview: reviewObstacle(person, version) === null,
    }));
    return sliceToPage(reviews, paging);
  },
});
