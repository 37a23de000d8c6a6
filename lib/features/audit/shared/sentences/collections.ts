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
  "collections.import": {
    label: phrase("Import collections"),
    done: (after) => {
      if (after.isDeleted)
        return phrase("{actor} deleted the collection {target}, because its source no longer has the plugin");
      return after.isNew
        ? phrase("{actor} created the collection {target} from a plugin")
        : phrase("{actor} updated the collection {target} from its plugin");
    },
  },
  "collections.require": {
    label: phrase("Require collection"),
    done: (after) =>
      after.groups
        ? phrase("{actor} made the collection {target} required for {groups}")
        : phrase("{actor} made the collection {target} optional for everyone"),
  },
  "collections.delete": {
    label: phrase("Delete collection"),
    done: phrase("{actor} deleted the collection {target}"),
  },
};
