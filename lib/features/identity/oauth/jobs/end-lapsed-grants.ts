import { UNFINISHED } from "@/lib/features/runs/lifecycle/status";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { phrase } from "@/lib/platform/messages/message";

/** No app can use it any more. One that still has work stays, since the work would end with it. */
const LAPSED = {
  clientId: { not: null },
  revokedAt: null,
  secrets: { none: {} },
  runs: { none: { status: { in: [...UNFINISHED] } } },
  schedules: { none: {} },
};

export const endLapsedGrants = defineJob({
  name: "oauth.endLapsed",
  summary: phrase("Delete expired OAuth tokens, and disconnect the apps that have none left."),
  everySeconds: 600,
  due: async (db) =>
    dueIf(
      (await db.oAuthSecret.count({ where: await expired(db) })) +
        (await db.apiToken.count({ where: LAPSED })) >
        0,
    ),
  async handle(_, { tx }) {
    await tx.oAuthSecret.deleteMany({ where: await expired(tx) });
    const ended = await tx.apiToken.updateManyAndReturn({ where: LAPSED, data: { revokedAt: new Date() } });
    return {
      audit: ended.map(({ id, name }) => ({ action: "oauth.endLapsed", target: id, after: { name } })),
    };
  },
});

async function expired(db: Db) {
  return { expiresAt: { lt: await databaseNow(db) } };
}
