// Runs, steps, fallbacks and schedules act as their requester, with the rights that the requester holds at that moment.

import type { Recipient } from "@/lib/features/notifications/shared/notify";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { loadPerson, loadTokenMaker, actingWithToken } from "@/lib/platform/kernel/people";
import type { ApiToken } from "@/lib/platform/kernel/token-scope";
import { msg } from "@/lib/platform/messages/message";

export type StoredToken = ApiToken & { revokedAt: Date | null; expiresAt: Date | null };

interface RequestedWork {
  requesterId: string;
  requester: { name: string };
  token: StoredToken | null;
  client: string;
}

/** Why work that a token started must stop; null while the token is valid. */
export async function tokenObstacle(db: Db, token: StoredToken): Promise<Refusal | null> {
  const { name, revokedAt, expiresAt, makerId } = token;
  if (revokedAt)
    return new Refusal(
      "forbidden",
      msg("work_token_revoked", "The API token “{name}” was revoked.", { name }),
    );
  if (makerId && !(await loadTokenMaker(db, makerId)))
    return new Refusal(
      "forbidden",
      msg(
        "work_token_suspended",
        "The API token “{name}” was created by someone who is disabled or no longer an instance admin.",
        { name },
      ),
    );
  return expiresAt && expiresAt <= (await databaseNow(db))
    ? new Refusal("forbidden", msg("work_token_expired", "The API token “{name}” has expired.", { name }))
    : null;
}

/** Throws a refusal if the requester's account is disabled, or their token is no longer valid. */
export async function loadRequester(
  db: Db,
  { requesterId, requester, token, client }: RequestedWork,
): Promise<Person> {
  const person = await loadPerson(db, requesterId);
  if (!person)
    throw new Refusal(
      "forbidden",
      msg("requester_disabled", "{name}'s account is disabled.", { name: requester.name }),
    );
  const obstacle = token && (await tokenObstacle(db, token));
  if (obstacle) throw obstacle;
  const tokenMaker = token?.makerId ? await loadPerson(db, token.makerId) : null;
  return { ...actingWithToken(person, token, client), tokenMaker: tokenMaker ?? undefined };
}

/** Who asked for a run, and through which token. */
export interface RunOrigin {
  requesterId: string;
  token: Pick<ApiToken, "makerId"> | null;
}

/** The maker of a service account's token can act through it, so they count as the requester of its runs. */
export function countsAsRequester(userId: string | null, { requesterId, token }: RunOrigin): boolean {
  return userId === requesterId || (userId !== null && userId === token?.makerId);
}

/** A notification about a run goes to its requester only while they may read it. */
export function requesterAsRecipient({ requesterId, token }: RunOrigin): Recipient {
  return { id: requesterId, permission: "runs.readOwn", tokenMakerId: token?.makerId };
}
