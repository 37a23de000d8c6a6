import { databaseNow, type Db } from "@/lib/platform/database/database";
import { defineJob, dueIf } from "@/lib/platform/jobs/job";
import { LIMITS } from "@/lib/platform/limits";
import { phrase } from "@/lib/platform/messages/message";

// A client that was ever allowed stays, since its app keeps the id to sign in again.
const NEVER_ALLOWED = { grants: { none: {} } };

export const deleteUnusedClients = defineJob({
  name: "oauth.deleteUnusedClients",
  summary: phrase("Delete the registrations of apps that nobody has allowed."),
  everySeconds: 60,
  due: async (db) => dueIf((await db.oAuthClient.count({ where: await findStale(db) })) > 0),
  async handle(_, { tx }) {
    await tx.oAuthClient.deleteMany({ where: await findStale(tx) });
  },
});

/** The old ones, and the oldest of too many. Refusing new ones instead would let a flood lock everyone out. */
async function findStale(db: Db) {
  const firstTooMany = await db.oAuthClient.findFirst({
    where: NEVER_ALLOWED,
    orderBy: { createdAt: "desc" },
    skip: LIMITS.oauthUnusedClients,
  });
  const tooOld = (await databaseNow(db)).getTime() - LIMITS.oauthUnusedClientDays * 86_400_000;
  const cutoff = new Date(Math.max(tooOld, firstTooMany?.createdAt.getTime() ?? 0));
  return { ...NEVER_ALLOWED, createdAt: { lte: cutoff } };
}
