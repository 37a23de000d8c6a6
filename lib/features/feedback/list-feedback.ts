import { z } from "zod";

import { unsafeFindVersion } from "@/lib/features/registry/shared/find-version";
import { skillId, versionNumber } from "@/lib/features/registry/shared/skill-id";
import { newestFirst } from "@/lib/features/registry/shared/versions";
import { can } from "@/lib/platform/kernel/access";
import { flag, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { countFeedback, feedbackCounts } from "./shared/feedback-counts";

const commentView = z.object({
  version: z.string(),
  helpful: z.boolean(),
  comment: z.string(),
  person: personView,
  client: z.string(),
  at: z.date(),
});

export const listFeedback = defineQuery({
  name: "feedback.list",
  summary: "Count a skill's feedback by version, and list the comments that you may read, newest first.",
  route: "GET /skills/{skill}/feedback",
  permission: "skills.read",
  input: z.object({
    skill: skillId,
    version: versionNumber.optional().describe("Only the comments on this version"),
    helpful: flag.optional().describe("Only the comments that came with this answer"),
    ...byOffset,
  }),
  output: pageOf(commentView).extend({
    versions: z.array(feedbackCounts.extend({ version: z.string() })),
    seesAllComments: z.boolean().describe("If false, the items are only your own"),
  }),
  async handle({ skill, version, helpful, limit, cursor }, { db, authorize, person }) {
    const { namespace } = await authorize(unsafeFindVersion(db, skill));
    const counts = await countFeedback(db, { skillId: skill });
    const versions = await db.version.findMany({
      where: { id: { in: [...counts.keys()] } },
      select: { id: true, number: true },
    });
    // A comment may quote what its author was working on.
    const seesAllComments = can(person, "feedback.read", namespace);
    const rows = await db.feedback.findMany({
      where: {
        skillId: skill,
        helpful,
        comment: { not: null },
        version: { number: version },
        ...(!seesAllComments && { userId: person.id }),
      },
      include: { version: { select: { number: true } }, user: { select: { name: true, email: true } } },
      orderBy: [{ at: "desc" }, { userId: "asc" }, { versionId: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    const comments = rows.map((row) => ({
      ...row,
      comment: row.comment!,
      version: row.version.number,
      person: row.user,
    }));
    return {
      ...toPage(comments, limit, () => cursor + limit),
      versions: newestFirst(versions).map(({ id, number }) => ({ version: number, ...counts.get(id)! })),
      seesAllComments,
    };
  },
});
