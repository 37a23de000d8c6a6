import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { closedProposalObstacle, lockAndFindProposal, proposerObstacle } from "./internal/find-proposal";
import { openingObstacle } from "./internal/opening-rule";
import { recordEvent } from "./internal/record-event";
import { proposalChange } from "./shared/proposal-view";

export const reopenProposal = defineMutation({
  name: "proposals.reopen",
  summary: "Reopen your declined or withdrawn proposal, so that you can work on it again.",
  route: "POST /drafts/{id}/proposal/reopen",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id }),
  output: proposalChange,
  async handle({ id }, { tx, authorize, person }) {
    const draft = await authorize(lockAndFindProposal(tx, id, person));
    const obstacle =
      proposerObstacle(person, draft) ??
      (draft.status === "closed" ? await openingObstacle(tx, person, draft) : closedProposalObstacle(draft));
    if (obstacle) throw obstacle;
    const result = { id, status: "open" as const };
    if (draft.status === "proposed") return { result, audit: null };
    await tx.draft.update({ where: { id }, data: { status: "proposed" } });
    await recordEvent(tx, draft, person, "reopened");
    return { result, audit: {} };
  },
});
