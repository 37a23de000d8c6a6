import { advanceChains } from "@/lib/features/runs/chains/advance-chain";
import { defineJob } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { expireRun, findOverdueRuns } from "../shared/expiry";

export const expireApprovals = defineJob({
  name: "approvals.expire",
  summary: phrase("Expire approval requests that were not decided in time."),
  due: (db) => findOverdueRuns(db),
  handle: ({ id }, { tx }) => expireRun(tx, id),
  settle: ({ id }) => advanceChains(id),
});
