import { sha256 } from "@/lib/base/digest";
import { database } from "@/lib/infra/database";
import { type Actor, ANONYMOUS } from "@/lib/kernel/actor";
import { loadPeople } from "@/lib/kernel/people";

const LAST_USED_PRECISION_MS = 60_000;

export async function actorOfSession(sessionId: string): Promise<Actor> {
  const [person] = await loadPeople(database(), {
    sessions: { some: { id: sessionId, expiresAt: { gt: new Date() } } },
  });
  return person ?? ANONYMOUS;
}

/** A token has no rights of its own: it acts with whatever roles its owner holds now. */
export async function actorOfToken(secret: string): Promise<Actor> {
  const db = database();
  const now = new Date();
  const token = await db.apiToken.findUnique({ where: { hash: sha256(secret), revokedAt: null } });
  if (!token || (token.expiresAt && token.expiresAt <= now)) return ANONYMOUS;
  const [owner] = await loadPeople(db, { id: token.userId });
  if (!owner) return ANONYMOUS;

  if (now.getTime() - (token.lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
    await db.apiToken.update({ where: { id: token.id }, data: { lastUsedAt: now } });
  }
  return { ...owner, token: { id: token.id, name: token.name } };
}
