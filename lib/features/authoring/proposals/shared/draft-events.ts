// A proposal is edited and published by its draft's operations, which report here.

import type { Db } from "@/lib/platform/database/database";
import type { Person } from "@/lib/platform/kernel/actor";

import { findDraft, type StoredDraft } from "../../drafts/shared/draft-access";
import { recordEvent } from "../internal/record-event";

/** An editor saves every few seconds. A person's saves within this time count as one edit. */
const ONE_EDIT_MS = 3_600_000;

export async function recordProposalEdit(tx: Db, draftId: string, editor: Person): Promise<void> {
  const recent = await tx.proposalEvent.findMany({
    where: { draftId, at: { gt: new Date(Date.now() - ONE_EDIT_MS) } },
    select: { kind: true, actorId: true },
    orderBy: { id: "desc" },
  });
  // Two people may be editing at once. An edit after a comment is news, though.
  const last = recent.find(({ kind, actorId }) => kind !== "edited" || actorId === editor.id);
  if (last?.kind === "edited") return;
  const draft = await findDraft(tx, draftId, editor);
  if (draft) await recordEvent(tx, draft, editor, "edited");
}

export function recordAcceptance(
  tx: Db,
  draft: StoredDraft,
  publisher: Person,
  reason?: string,
): Promise<void> {
  return recordEvent(tx, draft, publisher, "accepted", { text: reason });
}
