import { z } from "zod";

import { skillId } from "@/lib/features/registry/shared/skill-id";
import { flag, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";

import { draftStatus } from "./get-draft";
import { OPEN_STATUSES, whereVisibleDraft } from "./shared/draft-access";

export const listDrafts = defineQuery({
  name: "drafts.list",
  summary: "List the caller's drafts and those that were proposed to them, the last edited first.",
  route: "GET /drafts",
  permission: "skills.read",
  /** `finished` lists those that were published or closed, in place of the open ones. */
  input: z.object({ skill: skillId.optional(), finished: flag.default(false), ...byOffset }),
  output: pageOf(
    z.object({
      id: z.string(),
      namespace: z.string(),
      name: z.string(),
      status: draftStatus,
      skill: z.string().nullable(),
      author: personView,
      updatedAt: z.date(),
    }),
  ),
  async handle({ skill, finished, limit, cursor }, { db, person }) {
    const drafts = await db.draft.findMany({
      where: {
        ...whereVisibleDraft(person),
        skillId: skill,
        status: { [finished ? "notIn" : "in"]: [...OPEN_STATUSES] },
      },
      include: { author: { select: { name: true, email: true } } },
      orderBy: [{ updatedAt: "desc" }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    return toPage(
      drafts.map((draft) => ({ ...draft, skill: draft.skillId })),
      limit,
      () => cursor + limit,
    );
  },
});
