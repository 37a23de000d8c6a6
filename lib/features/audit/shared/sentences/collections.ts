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
  "mirrors.create": { label: phrase("Add mirror"), done: phrase("{actor} added the mirror {location}") },
  "mirrors.update": { label: phrase("Update mirror"), done: phrase("{actor} changed the mirror {location}") },
  "mirrors.remove": { label: phrase("Remove mirror"), done: phrase("{actor} removed the mirror {target}") },
  "mirrors.requestPush": {
    label: phrase("Request push to mirror"),
    done: phrase("{actor} requested a push to {location}"),
  },
  "mirrors.push": { label: phrase("Push to mirror"), done: phrase("{actor} pushed skills to {location}") },
  "mirrors.fail": {
    label: phrase("Record push failure"),
    done: phrase("{actor} failed to push skills to {location}"),
  },
};
