import type { Client } from "@/lib/base/clients";
import { sha256 } from "@/lib/base/digest";
import { database } from "@/lib/infra/database";
import { type Actor, ANONYMOUS } from "@/lib/kernel/actor";
import { loadPeople, throughToken } from "@/lib/kernel/people";

const LAST_USED_PRECISION_MS = 60_000;

export async function actorOfSession(sessionId: string): Promise<Actor> {
  const [person] = await loadPeople(database(), {
    sessions: { some: { id: sessionId, expiresAt: { gt: new Date() } } },
  });
  return person ?? ANONYMOUS;
}

/** A token has no rights of its own: it acts with whatever roles its owner holds now, within its own limits. */
export async function actorOfToken(secret: string, client: Client = "api"): Promise<Actor> {
  const db = database();
  const at = new Date();
  const token = await db.apiToken.findUnique({
    where: { hash: sha256(secret), revokedAt: null },
    include: { contacts: { where: { client } } },
  });
  if (!token || (token.expiresAt && token.expiresAt <= at)) return ANONYMOUS;
  const [owner] = await loadPeople(db, { id: token.userId });
  if (!owner) return ANONYMOUS;

  if (at.getTime() - (token.contacts[0]?.at.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
    await db.$executeRaw`
      WITH used AS (UPDATE api_tokens SET last_used_at = ${at} WHERE id = ${token.id})
      INSERT INTO contacts (token_id, client, at) VALUES (${token.id}, ${client}, ${at})
      ON CONFLICT (token_id, client) DO UPDATE SET at = excluded.at`;
  }
  return throughToken(owner, token, client);
}
