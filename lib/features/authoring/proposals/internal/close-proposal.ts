import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import type { StoredDraft } from "../../drafts/shared/draft-access";
import { closedProposalObstacle } from "./find-proposal";
import { recordEvent } from "./record-event";

/** The draft is locked. Its files and its discussion stay, so that the proposer can reopen it. */
export async function closeProposal(
  tx: Db,
  draft: StoredDraft,
  actor: Person,
  status: "declined" | "withdrawn",
  reason?: string,
) {
  const obstacle = closedProposalObstacle(draft);
  if (obstacle) throw obstacle;
  await tx.draft.update({
    where: { id: draft.id },
    data: { status: "closed", proposal: { update: { isWithdrawn: status === "withdrawn" } } },
  });
  await recordEvent(tx, draft, actor, status, { text: reason });
  return {
    result: { id: draft.id, status },
    audit: { after: { reason: reason || null, digest: draft.digest } },
  };
}
