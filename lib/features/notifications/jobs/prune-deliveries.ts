import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { DAYS_KEPT } from "../shared/delivery-view";

export const pruneDeliveries = defineJob({
  name: "deliveries.prune",
  summary: phrase("Delete entries older than {days} days from the delivery log.", { days: DAYS_KEPT }),
  everySeconds: 60,
  due: async () => dueIf(true),
  async handle(_, { tx }) {
    await tx.$executeRaw`
      DELETE FROM deliveries WHERE created_at < now() - make_interval(days => ${DAYS_KEPT}) AND status <> 'pending'`;
  },
});
