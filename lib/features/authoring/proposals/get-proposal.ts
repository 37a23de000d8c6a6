import { z } from "zod";

import { id, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { peopleWithPermission } from "@/lib/platform/kernel/people";

import { findDraft } from "../drafts/shared/draft-access";
import { decidersAmong } from "./internal/deciders";
import { summarize } from "./internal/summarize";
import { eventKind, proposalSummary } from "./shared/proposal-view";

const proposalView = proposalSummary.extend({
  description: z.string(),
  waitingFor: z.array(z.string()).describe("The names of those who are asked to decide"),
  events: z.array(
    z.object({ kind: eventKind, actor: personView, text: z.string().nullable(), at: z.date() }),
  ),
});

export type ProposalView = z.output<typeof proposalView>;

export const getProposal = defineQuery({
  name: "proposals.get",
  summary: "Get a draft's proposal and its discussion. It answers null if the draft has not been proposed.",
  route: "GET /drafts/{id}/proposal",
  permission: "skills.read",
  input: z.object({ id }),
  output: proposalView.nullable(),
  async handle({ id }, { db, authorize, person }) {
    const draft = await authorize(findDraft(db, id, person));
    const proposal = await db.proposal.findUnique({
      where: { draftId: id },
      include: {
        events: { include: { actor: { select: { name: true, email: true } } }, orderBy: { id: "asc" } },
      },
    });
    if (!proposal) return null;
    const publishers =
      draft.status === "proposed" ? await peopleWithPermission(db, "skills.publish", draft.namespace) : [];
    const deciders = decidersAmong(publishers, { ...draft, skill: draft.baseVersion?.skill ?? null });
    return { ...proposal, ...summarize(proposal, draft), waitingFor: deciders.map(({ name }) => name) };
  },
});
