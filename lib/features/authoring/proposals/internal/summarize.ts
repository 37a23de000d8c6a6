import type { Prisma } from "@/lib/platform/database/database";

import type { StoredDraft } from "../../drafts/shared/draft-access";
import type { ProposalStatus, ProposalSummary } from "../shared/proposal-view";

type Stored = Omit<Prisma.ProposalGetPayload<object>, "description">;
type Drafted = Pick<StoredDraft, "status" | "namespace" | "author"> & { skillId?: string | null };

export function summarize(proposal: Stored, draft: Drafted): ProposalSummary {
  const closed: ProposalStatus = proposal.isWithdrawn ? "withdrawn" : "declined";
  return {
    id: proposal.draftId,
    title: proposal.title,
    status: draft.status === "closed" ? closed : draft.status === "accepted" ? "accepted" : "open",
    namespace: draft.namespace,
    skill: draft.skillId ?? null,
    proposer: draft.author,
    activeAt: proposal.activeAt,
  };
}
