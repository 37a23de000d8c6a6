import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { countBatch, lastUncountedId } from "../shared/count-usage";

export const countNewUsage = defineJob({
  name: "usage.count",
  summary: phrase("Add new calls and loads to the daily usage metrics."),
  async due(db) {
    const last = await lastUncountedId(db);
    return last === null ? [] : [{ id: "all", last }];
  },
  handle: async ({ last }, { tx }) => ({ hasMore: await countBatch(tx, last) }),
});
