import { phrase } from "@/lib/platform/messages/message";

import type { Actions } from "./action";

export const COLLECTION_ACTIONS: Actions = {
  "collections.set": {
    label: phrase("Save collection"),
    done: (after) =>
      after.isNew
        ? phrase("{actor} created the collection {target}")
        : phrase("{actor} changed the collection {target}"),
  },
  "collections.delete": {
    label: phrase("Delete collection"),
    done: phrase("{actor} deleted the collection {target}"),
  },
};
