import { z } from "zod";

import { whereVisibleDraft } from "@/lib/features/authoring/drafts/shared/draft-access";
import { skillId } from "@/lib/features/registry/shared/skill-id";
import { namespacesWhere } from "@/lib/platform/kernel/access";
import { id } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { truncate } from "@/lib/platform/text/text";

const TITLE_LENGTH = 120;

export const listTryouts = defineQuery({
  name: "tryouts.list",
  summary: "List your tries, newest first.",
  route: "GET /tryouts",
  permission: "runs.readOwn",
  input: z.object({ skill: skillId.optional(), draft: id.optional(), ...byOffset }),
  output: pageOf(
    z.object({
      id: z.string(),
      title: z.string().describe("The start of its first prompt"),
      skill: z.string().nullable(),
      version: z.string().nullable(),
      draft: z.string().nullable(),
      createdAt: z.date(),
    }),
  ),
  async handle({ skill, draft, limit, cursor }, { db, person }) {
    const rows = await db.tryout.findMany({
      where: {
        makerId: person.id,
        namespace: { in: namespacesWhere(person, "runs.readOwn") },
        draftId: draft,
        version: skill ? { skillId: skill } : undefined,
        OR: [
          { draft: whereVisibleDraft(person) },
          { hasFiles: false },
          { version: { skill: { serverOnly: false } } },
          { draftId: null, namespace: { in: namespacesWhere(person, "skills.inspect") } },
        ],
      },
      include: {
        version: { select: { skillId: true, number: true } },
        messages: { where: { position: 0 }, select: { prompt: true } },
      },
      orderBy: [{ createdAt: "desc" }, { id: "asc" }],
      skip: cursor,
      take: limit + 1,
    });
    const items = rows.map(({ version, messages, ...row }) => ({
      ...row,
      title: truncate(messages[0]?.prompt ?? "", TITLE_LENGTH),
      skill: version?.skillId ?? null,
      version: version?.number ?? null,
      draft: row.draftId,
    }));
    return toPage(items, limit, () => cursor + limit);
  },
});
