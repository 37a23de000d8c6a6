import { z } from "zod";

import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { closeProposal } from "./internal/close-proposal";
import { lockAndFindProposal, proposerObstacle } from "./internal/find-proposal";
import { proposalChange } from "./shared/proposal-view";

export const withdrawProposal = defineMutation({
  name: "proposals.withdraw",
  summary: "Withdraw your proposal.",
  route: "POST /drafts/{id}/proposal/withdraw",
  permission: "skills.read",
  tokenScope: "full",
  input: z.object({ id, reason: text(2000).optional() }),
  output: proposalChange,
  async handle({ id, reason }, { tx, authorize, person }) {
    const draft = await authorize(lockAndFindProposal(tx, id, person));
    const obstacle = proposerObstacle(person, draft);
    if (obstacle) throw obstacle;
    return closeProposal(tx, draft, person, "withdrawn", reason);
  },
});
