import { cache } from "react";

import { listApprovals } from "@/lib/features/approvals/list-approvals";
import { listProposals } from "@/lib/features/authoring/proposals/list-proposals";
import { listReviews } from "@/lib/features/registry/reviews/list-reviews";

import { load } from "./load";

const MAX_ITEMS = 4;

/** The user's first pending approvals, reviews and proposals, and their total. Cached, since the sidebar and the page share it. */
export const loadPendingDecisions = cache(async () => {
  const [approvals, reviews, proposals] = await Promise.all([
    load(listApprovals, { mayDecide: true, limit: MAX_ITEMS }),
    load(listReviews, { mayReview: true, limit: MAX_ITEMS }),
    load(listProposals, { forMe: true, limit: MAX_ITEMS }),
  ]);
  return {
    toDecide: approvals.items,
    toReview: reviews.items,
    toAccept: proposals.items,
    total: approvals.total + reviews.total + proposals.total,
  };
});
