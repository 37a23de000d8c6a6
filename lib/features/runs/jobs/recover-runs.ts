import { databaseNow, type Db } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { abandonRun } from "../execution/abandon-run";
import { lockRun } from "../lifecycle/transitions";

const leaseExpired = async (db: Db) =>
  ({ status: "running", leaseUntil: { lt: await databaseNow(db) } }) as const;

export const recoverRuns = defineJob({
  name: "runs.recover",
  summary: phrase("Requeue runs whose worker has stopped responding, or mark them as lost."),
  due: async (db) => db.run.findMany({ where: await leaseExpired(db), select: { id: true } }),
  async handle({ id }, { tx }) {
    await lockRun(tx, id);
    if (await tx.run.count({ where: { id, ...(await leaseExpired(tx)) } })) await abandonRun(tx, id);
  },
});
