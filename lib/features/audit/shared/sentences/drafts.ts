import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const DRAFT_ACTIONS: Actions = {
  "drafts.create": {
    label: phrase("Create draft"),
    done: phrase("{actor} started a draft of the new skill {name}"),
  },
  "skills.startDraft": { label: phrase("Edit skill"), done: phrase("{actor} started a draft of {skill}") },
  "drafts.saveFile": {
    label: phrase("Edit draft"),
    done: phrase("{actor} started editing the draft {target}"),
  },
  "drafts.publish": {
    label: phrase("Publish draft"),
    done: phrase("{actor} published {target} from a draft"),
  },
  "drafts.delete": { label: phrase("Delete draft"), done: phrase("{actor} deleted the draft {target}") },
};
