import { cache } from "react";

import { LIMITS } from "@/lib/base/limits";
import { listReviews } from "@/lib/registry/list-reviews";
import { listApprovals } from "@/lib/runs/list-approvals";

import { load } from "./load";

/** The runs and versions that wait for a person. Read once a request, for the sidebar and the page alike. */
export const loadWaiting = cache(async () => {
  const all = { limit: LIMITS.pageSize };
  const [{ items: approvals }, { items: reviews }] = await Promise.all([
    load(listApprovals, all),
    load(listReviews, all),
  ]);
  return {
    toDecide: approvals.filter((approval) => approval.mayDecide),
    toReview: reviews.filter((review) => review.mayReview),
    forOthers: {
      approvals: approvals.filter((approval) => !approval.mayDecide),
      reviews: reviews.filter((review) => !review.mayReview),
    },
  };
});
