import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { lockAndFindProposal } from "./internal/find-proposal";
import { recordEvent } from "./internal/record-event";

export const commentOnProposal = defineMutation({
  name: "proposals.comment",
  summary: "Add a comment to a proposal's discussion.",
  route: "POST /drafts/{id}/proposal/comments",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id, text: text(LIMITS.proposalCommentLength).min(1) }),
  output: z.object({ id: z.string() }),
  async handle({ id, text }, { tx, authorize, person }) {
    const draft = await authorize(lockAndFindProposal(tx, id, person));
    const where = { draftId: id, kind: "commented" } as const;
    const last = await tx.proposalEvent.findFirst({ where: { draftId: id }, orderBy: { id: "desc" } });
    // The form was sent twice.
    if (last?.kind === "commented" && last.actorId === person.id && last.text === text)
      return { result: { id }, audit: null };
    if ((await tx.proposalEvent.count({ where })) >= LIMITS.proposalComments)
      throw new Refusal(
        "conflict",
        msg("too_many_comments", "This proposal has reached the limit of {max} comments.", {
          max: LIMITS.proposalComments,
        }),
      );
    await recordEvent(tx, draft, person, "commented", { text });
    return { result: { id }, audit: {} };
  },
});
