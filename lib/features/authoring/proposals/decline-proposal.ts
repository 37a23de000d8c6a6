import { z } from "zod";

import { id, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { closeProposal } from "./internal/close-proposal";
import { lockAndFindProposal } from "./internal/find-proposal";
import { proposalChange } from "./shared/proposal-view";

export const declineProposal = defineMutation({
  name: "proposals.decline",
  summary: "Decline a proposal, and tell its proposer why. To accept one, publish its draft.",
  route: "POST /drafts/{id}/proposal/decline",
  permission: "skills.publish",
  input: z.object({ id, reason: text(2000).min(1) }),
  output: proposalChange,
  async handle({ id, reason }, { tx, authorize, person }) {
    return closeProposal(
      tx,
      await authorize(lockAndFindProposal(tx, id, person)),
      person,
      "declined",
      reason,
    );
  },
});
