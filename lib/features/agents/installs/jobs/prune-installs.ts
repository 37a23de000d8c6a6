import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { HOLDING_DAYS, staleBefore } from "../../shared/holdings";

export const pruneInstalls = defineJob({
  name: "installs.prune",
  summary: phrase("Forget installed copies that have not been reported for {days} days.", {
    days: HOLDING_DAYS,
  }),
  everySeconds: 3600,
  due: async () => dueIf(true),
  async handle(_, { tx }) {
    // The bare fact of an install stays, because it tells a user's loads from those of a skill with the same name.
    await tx.$executeRaw`
      WITH stale AS (DELETE FROM installs WHERE place <> '' AND seen_at < ${staleBefore()} RETURNING *)
      INSERT INTO installs (user_id, skill_id, at, seen_at)
      SELECT user_id, skill_id, max(at), max(seen_at) FROM stale GROUP BY 1, 2 ON CONFLICT DO NOTHING`;
  },
});
