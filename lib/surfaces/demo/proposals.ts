import { editSkill } from "@/lib/features/authoring/drafts/edit-skill";
import { getDraftFile } from "@/lib/features/authoring/drafts/get-draft-file";
import { saveDraftFile } from "@/lib/features/authoring/drafts/save-draft-file";
import { commentOnProposal } from "@/lib/features/authoring/proposals/comment-on-proposal";
import { proposeDraft } from "@/lib/features/authoring/proposals/propose-draft";
import { execute } from "@/lib/platform/kernel/execute";

import type { DemoTeam } from "./people";

const ADDITION = "\nIf the change has a database migration, check that it can be rolled back.\n";

/** The viewer follows up their made-up feedback with a proposal, which waits for the publisher. */
export async function addProposal({ viewer, publisher }: DemoTeam): Promise<void> {
  const { id } = await execute(editSkill, viewer, { skill: "default/code-review" });
  const file = { id, path: "SKILL.md" };
  const { text } = await execute(getDraftFile, viewer, file);
  await execute(saveDraftFile, viewer, { ...file, text: text! + ADDITION });
  await execute(proposeDraft, viewer, {
    id,
    title: "Check database migrations too",
    description: "Last week's review missed a migration that couldn't be undone.",
  });
  await execute(commentOnProposal, publisher, {
    id,
    text: "Good idea. Should it also ask about locks on large tables?",
  });
}
