import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { lockAndFindDraft } from "./shared/draft-access";

export const deleteDraft = defineMutation({
  name: "drafts.delete",
  summary: "Delete one of the caller's drafts that has not been proposed or published.",
  route: "DELETE /drafts/{id}",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id }),
  output: z.object({ id: z.string() }),
  async handle({ id }, { tx, authorize, person }) {
    // Only its author sees a draft that has this status.
    const { status, name } = await authorize(lockAndFindDraft(tx, id, person));
    if (status !== "draft")
      throw new Refusal(
        "conflict",
        msg("draft_not_deletable", "A draft that has been proposed or published can't be deleted."),
      );
    await tx.draft.delete({ where: { id } });
    return { result: { id }, audit: { before: { name } } };
  },
});
