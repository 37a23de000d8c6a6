import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { sealNextBatch } from "../shared/seal-events";

export const sealNewEvents = defineJob({
  name: "audit.seal",
  summary: phrase("Seal new audit events, so that tampering can be detected."),
  runsWhileClosed: true,
  due: async (db) => dueIf((await db.unsealedEvent.findFirst()) !== null),
  handle: async (_, { tx }) => ({ hasMore: await sealNextBatch(tx) }),
});
