import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const PROPOSAL_ACTIONS: Actions = {
  "proposals.set": {
    label: phrase("Propose draft"),
    done: (after) =>
      after.isNew
        ? phrase("{actor} proposed the draft {target}")
        : phrase("{actor} updated the proposal {target}"),
  },
  "proposals.comment": {
    label: phrase("Comment on proposal"),
    done: phrase("{actor} commented on the proposal {target}"),
  },
  "proposals.decline": {
    label: phrase("Decline proposal"),
    done: phrase("{actor} declined the proposal {target}"),
  },
  "proposals.withdraw": {
    label: phrase("Withdraw proposal"),
    done: phrase("{actor} withdrew the proposal {target}"),
  },
  "proposals.reopen": {
    label: phrase("Reopen proposal"),
    done: phrase("{actor} reopened the proposal {target}"),
  },
};
