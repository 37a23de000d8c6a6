import { defineJob, type JobItem } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

import { advanceChains, advanceIfChain } from "../chains/advance-chain";

/** Covers a process that changed a step and died before it called `advanceChains`. */
export const advanceStalledChains = defineJob({
  name: "chains.advance",
  summary: phrase("Advance chains that stalled after a step finished."),
  due: (db) => db.$queryRaw<JobItem[]>`
    SELECT c.id FROM runs c
    WHERE c.status IN ('running', 'waiting_approval') AND c.kind = 'chain' AND c.started_at IS NOT NULL AND (
      SELECT count(*) = 0 OR bool_or(r.status <> s.status OR s.due_at <= now())
      FROM chain_steps s JOIN runs r ON r.id = s.run_id
      WHERE s.chain_id = c.id AND NOT s.late AND s.status IN ('waiting_approval', 'queued', 'running')
    )`,
  async handle({ id }, { tx }) {
    await advanceIfChain(tx, id);
  },
  // The chains above it are advanced after the commit, since a chain is never locked after one of its steps.
  settle: ({ id }) => advanceChains(id),
});
