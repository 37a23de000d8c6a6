// Revoking a token stops its work at once. This covers tokens that expire or whose maker is no longer an admin, and
// a run accepted during the revocation.

import { UNFINISHED } from "@/lib/features/runs/lifecycle/status";
import { databaseNow } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { ACTIVE_ADMINS } from "@/lib/platform/kernel/people";
import { phrase } from "@/lib/platform/messages/message";

import { stopTokenWork } from "../internal/stop-token-work";

export const stopWorkOfEndedTokens = defineJob({
  name: "tokens.stopWork",
  summary: phrase("Cancel the runs and stop the schedules of API tokens that are no longer valid."),
  async due(db) {
    const hasEnded = [
      { revokedAt: { not: null } },
      { expiresAt: { lte: await databaseNow(db) } },
      { makerId: { not: null }, maker: { isNot: ACTIVE_ADMINS } },
    ];
    const hasWork = [
      { runs: { some: { status: { in: [...UNFINISHED] } } } },
      { schedules: { some: { nextAt: { not: null } } } },
    ];
    return db.apiToken.findMany({ where: { AND: [{ OR: hasEnded }, { OR: hasWork }] } });
  },
  handle: (token, { tx }) => stopTokenWork(tx, token),
});
