import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const EVALUATION_ACTIONS: Actions = {
  "evaluations.start": {
    label: phrase("Start evaluation"),
    done: phrase("{actor} started an evaluation of {target}"),
  },
  "evaluations.cancel": {
    label: phrase("Cancel evaluation"),
    done: phrase("{actor} cancelled the evaluation {target}"),
  },
  "evaluationCases.add": {
    label: phrase("Add evaluation case"),
    done: phrase("{actor} added an evaluation case to {target}"),
  },
  "evaluationCases.update": {
    label: phrase("Edit evaluation case"),
    done: phrase("{actor} edited the evaluation case {target}"),
  },
  "evaluationCases.delete": {
    label: phrase("Delete evaluation case"),
    done: phrase("{actor} deleted the evaluation case {target}"),
  },
};
