import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const FEEDBACK_ACTIONS: Actions = {
  "feedback.give": {
    label: phrase("Give feedback"),
    done: (after) =>
      after.helpful
        ? phrase("{actor} said that {target} helped")
        : phrase("{actor} said that {target} didn't help"),
  },
  "feedback.remove": {
    label: phrase("Remove feedback"),
    done: phrase("{actor} removed their feedback on {target}"),
  },
};
