import { editSkill } from "@/lib/features/authoring/drafts/edit-skill";
import { getDraftFile } from "@/lib/features/authoring/drafts/get-draft-file";
import { saveDraftFile } from "@/lib/features/authoring/drafts/save-draft-file";
import { commentOnProposal } from "@/lib/features/authoring/proposals/comment-on-proposal";
import { proposeDraft } from "@/lib/features/authoring/proposals/propose-draft";
import { execute } from "@/lib/platform/kernel/execute";

import type { DemoTeam } from "./people";

const ADDITION = "\nIf the parcel is more than a week late, offer to open a claim with the carrier.\n";

/** The viewer's made-up proposal waits for the publisher. A skill that is synced from a source can't take one. */
export async function addProposal({ viewer, publisher }: DemoTeam): Promise<void> {
  const { id } = await execute(editSkill, viewer, { skill: "support/customer-help" });
  const file = { id, path: "SKILL.md" };
  const { text } = await execute(getDraftFile, viewer, file);
  await execute(saveDraftFile, viewer, { ...file, text: text! + ADDITION });
  await execute(proposeDraft, viewer, {
    id,
    title: "Offer a claim for very late parcels",
    description: "A customer waited three weeks, and nobody offered a claim.",
  });
  await execute(commentOnProposal, publisher, {
    id,
    text: "Good idea. Should it wait longer for parcels that go abroad?",
  });
}
