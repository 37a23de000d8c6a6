import { cache } from "react";

import { checkInbox } from "@/lib/features/approvals/check-inbox";
import { listApprovals } from "@/lib/features/approvals/list-approvals";
import { listProposals } from "@/lib/features/authoring/proposals/list-proposals";
import { listReviews } from "@/lib/features/registry/reviews/list-reviews";

import { load } from "./load";

const MAX_ITEMS = 4;
const NONE = { items: [], total: 0 };

/** The user's first pending approvals, reviews and proposals, and their total. Cached, since the sidebar and the page share it. */
export const loadPendingDecisions = cache(async () => {
  const open = await load(checkInbox, {});
  const [approvals, reviews, proposals] = await Promise.all([
    open.approvals ? load(listApprovals, { mayDecide: true, limit: MAX_ITEMS }) : NONE,
    open.reviews ? load(listReviews, { mayReview: true, limit: MAX_ITEMS }) : NONE,
    open.proposals ? load(listProposals, { forMe: true, limit: MAX_ITEMS }) : NONE,
  ]);
  return {
    toDecide: approvals.items,
    toReview: reviews.items,
    toAccept: proposals.items,
    total: approvals.total + reviews.total + proposals.total,
  };
});
