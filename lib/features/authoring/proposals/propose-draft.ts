import { z } from "zod";

import { takenIdObstacle } from "@/lib/features/registry/publishing/shared/new-skill";
import { Refusal } from "@/lib/platform/errors/errors";
import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { findDraft, lockAndFindDraft } from "../drafts/shared/draft-access";
import { readDraftBundle } from "../drafts/shared/publishing";
import { closedProposalObstacle, proposerObstacle } from "./internal/find-proposal";
import { openingObstacle } from "./internal/opening-rule";
import { recordEvent } from "./internal/record-event";
import { proposalChange } from "./shared/proposal-view";

export const proposeDraft = defineMutation({
  name: "proposals.set",
  summary: "Propose your draft to the skill's owners, or change your proposal's title and description.",
  route: "PUT /drafts/{id}/proposal",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({
    id,
    title: text(LIMITS.proposalTitleLength).min(1),
    description: text(LIMITS.proposalCommentLength).default(""),
  }),
  output: proposalChange,
  // Nobody is asked to look at a draft that could not be published.
  async prepare({ id }, { db, authorize, person }) {
    const draft = await authorize(findDraft(db, id, person));
    if (draft.status !== "draft") return;
    const { slug, digest } = await readDraftBundle(db, person, draft);
    if (digest === draft.baseVersion?.digest)
      throw new Refusal("conflict", msg("proposal_unchanged", "The draft has no changes to propose."));
    const taken = !draft.baseVersion && (await takenIdObstacle(db, `${draft.namespace}/${slug}`));
    if (taken) throw taken;
  },
  async handle({ id, title, description }, { tx, authorize, person }) {
    const draft = await authorize(lockAndFindDraft(tx, id, person));
    const isNew = draft.status === "draft";
    const obstacle = isNew
      ? await openingObstacle(tx, person, draft)
      : (proposerObstacle(person, draft) ?? closedProposalObstacle(draft));
    if (obstacle) throw obstacle;

    const result = { id, status: "open" as const };
    if (await tx.proposal.count({ where: { draftId: id, title, description } }))
      return { result, audit: null };
    await tx.proposal.upsert({
      where: { draftId: id },
      create: { draftId: id, title, description },
      update: { title, description },
    });
    await tx.draft.update({ where: { id }, data: { status: "proposed" } });
    await recordEvent(tx, draft, person, isNew ? "proposed" : "described", { body: title });
    return { result, audit: { after: { isNew, digest: draft.digest } } };
  },
});
