import { database, Prisma, queryPlain } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { type Actor, ANONYMOUS, type Person } from "@/lib/platform/kernel/actor";
import type { Client } from "@/lib/platform/kernel/clients";
import { type Account, actingWithToken, loadTokenMaker, toPerson } from "@/lib/platform/kernel/people";
import type { ApiToken } from "@/lib/platform/kernel/token-scope";
import { msg } from "@/lib/platform/messages/message";

const { sql } = Prisma;

interface AccountRow {
  owner: Account;
  namespaces: Parameters<typeof toPerson>[1];
}

/** The columns of an `AccountRow`, for the user `u`. */
const ACCOUNT_COLUMNS = sql`
  json_build_object('id', u.id, 'email', u.email, 'name', u.name, 'memberOf', u.member_of,
    'roles', ARRAY(SELECT json_build_object('role', role, 'namespace', namespace) FROM role_grants WHERE user_id = u.id)) AS owner,
  to_json(ARRAY(SELECT json_build_object('name', name, 'visibility', visibility) FROM namespaces ORDER BY name)) AS namespaces`;

/** One statement, since every page runs it. */
export async function actorOfSession(sessionId: string): Promise<Actor> {
  const [found] = await queryPlain<(AccountRow & Pick<Person, "stored">)[]>(
    database(),
    sql`
    SELECT ${ACCOUNT_COLUMNS}, json_build_object('language', u.language, 'browserLanguage', u.browser_language) AS stored
    FROM sessions s JOIN users u ON u.id = s.user_id
    WHERE s.id = ${sessionId} AND s.expires_at > ${new Date()} AND u.disabled_at IS NULL`,
  );
  return found ? { ...toPerson(found.owner, found.namespaces), stored: found.stored } : ANONYMOUS;
}

interface BearerRow extends AccountRow {
  token: ApiToken;
  wasSeenRecently: boolean;
}

export const ACCESS_TOKEN_PREFIX = "sya_";

/** One statement, since every API call runs it. */
const bearerSql = (match: Prisma.Sql, client: Client) => sql`
  SELECT json_build_object('id', t.id, 'name', t.name, 'scope', t.scope, 'namespaces', t.namespaces, 'makerId', t.maker_id) AS token,
    ${ACCOUNT_COLUMNS},
    EXISTS (SELECT FROM contacts WHERE token_id = t.id AND client = ${client} AND at > now() - interval '1 minute') AS "wasSeenRecently"
  FROM api_tokens t JOIN users u ON u.id = t.user_id
  WHERE ${match} AND t.revoked_at IS NULL AND u.disabled_at IS NULL AND (t.expires_at IS NULL OR t.expires_at > now())`;

/** A token has no rights of its own: it acts with whatever roles its owner holds now, within its own limits. */
export async function actorOfToken(secret: string, client: Client = "api"): Promise<Actor> {
  const hash = sha256(secret);
  // An OAuth access token acts as its grant, which is an API token.
  const match = secret.startsWith(ACCESS_TOKEN_PREFIX)
    ? sql`t.id = (SELECT token_id FROM oauth_secrets WHERE hash = ${hash} AND kind = 'access' AND expires_at > now())`
    : sql`t.hash = ${hash}`;
  const [found] = await queryPlain<BearerRow[]>(database(), bearerSql(match, client));
  if (!found) return ANONYMOUS;
  const { token, owner, namespaces, wasSeenRecently } = found;
  const tokenMaker = token.makerId ? await loadTokenMaker(database(), token.makerId) : undefined;
  if (tokenMaker === null)
    throw new Refusal(
      "unauthenticated",
      msg(
        "token_suspended",
        "This API token is suspended, because the person who created it is disabled or is no longer an instance admin. Ask an instance admin for a new token.",
      ),
    );

  if (!wasSeenRecently) {
    await database().$executeRaw`
      WITH used AS (UPDATE api_tokens SET last_used_at = now() WHERE id = ${token.id})
      INSERT INTO contacts (token_id, client, at) VALUES (${token.id}, ${client}, now())
      ON CONFLICT (token_id, client) DO UPDATE SET at = excluded.at`;
  }
  return { ...actingWithToken(toPerson(owner, namespaces), token, client), tokenMaker };
}
