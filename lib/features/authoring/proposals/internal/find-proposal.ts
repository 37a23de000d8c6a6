import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { msg } from "@/lib/platform/messages/message";

import { lockAndFindDraft, type StoredDraft } from "../../drafts/shared/draft-access";

/** Null unless the person may see the draft, and it has been proposed. Pass the result to `authorize`. */
export async function lockAndFindProposal(tx: Db, id: string, person: Person): Promise<StoredDraft | null> {
  const draft = await lockAndFindDraft(tx, id, person);
  return draft && (await tx.proposal.count({ where: { draftId: id } })) > 0 ? draft : null;
}

export function closedProposalObstacle({ status }: StoredDraft): Refusal | null {
  if (status === "proposed") return null;
  return new Refusal(
    "already_decided",
    status === "accepted"
      ? msg("proposal_already_accepted", "This proposal has already been accepted.")
      : msg("proposal_already_closed", "This proposal has already been declined or withdrawn."),
  );
}

export function proposerObstacle(person: Person, { authorId }: StoredDraft): Refusal | null {
  if (authorId === person.id) return null;
  return new Refusal("forbidden", msg("proposal_not_yours", "Only the proposer can do this."));
}
