import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

/** Only a person's first change to a draft is recorded. */
const STARTED_EDITING = phrase("{actor} started editing the draft {target}");

export const DRAFT_ACTIONS: Actions = {
  "drafts.create": {
    label: phrase("Create draft"),
    done: phrase("{actor} started a draft of the new skill {name}"),
  },
  "skills.startDraft": { label: phrase("Edit skill"), done: phrase("{actor} started a draft of {skill}") },
  "drafts.saveFile": { label: phrase("Edit draft"), done: STARTED_EDITING },
  "drafts.uploadFile": { label: phrase("Upload file to draft"), done: STARTED_EDITING },
  "drafts.moveFile": { label: phrase("Rename file in draft"), done: STARTED_EDITING },
  "drafts.removeFile": { label: phrase("Remove file from draft"), done: STARTED_EDITING },
  "drafts.update": {
    label: phrase("Update draft"),
    done: phrase("{actor} merged version {version} into the draft {target}"),
  },
  "drafts.publish": {
    label: phrase("Publish draft"),
    done: phrase("{actor} published {target} from a draft"),
  },
  "drafts.delete": { label: phrase("Delete draft"), done: phrase("{actor} deleted the draft {target}") },
};
