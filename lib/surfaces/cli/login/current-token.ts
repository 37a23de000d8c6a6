import { SetupError } from "@/lib/platform/errors/errors";

import { type SavedGrant, type ServerAccess, updateCredentials } from "../credentials";

/** A token is renewed this long before it expires, so that a script has time to use it. */
const RENEW_BEFORE_MS = 10 * 60_000;

export function notLoggedIn(url: string): SetupError {
  return new SetupError(
    `Run skillyard login, or set SKILLYARD_TOKEN. You can create a token at ${url}/connect?client=cli.`,
  );
}

export function loginEnded(url: string): SetupError {
  return new SetupError(`Your login has expired or was revoked. Run skillyard login ${url}`);
}

function isUsable(grant: SavedGrant, refused?: string): boolean {
  return grant.accessToken !== refused && grant.expiresAt - Date.now() > RENEW_BEFORE_MS;
}

/** The token to send now. A browser login's token is renewed first if it is about to expire, or was `refused`. */
export async function currentToken(server: ServerAccess, refused?: string): Promise<string> {
  if (server.token) return server.token;
  if (!server.grant) throw notLoggedIn(server.url);
  if (!isUsable(server.grant, refused)) server.grant = await renew(server.url, refused);
  return server.grant.accessToken;
}

async function renew(url: string, refused?: string): Promise<SavedGrant> {
  const { GrantEnded, requestTokens } = await import("./oauth-requests");
  return updateCredentials(async ({ grants }) => {
    // Another command may have renewed it, or logged out, while this one waited for the lock.
    const grant = grants[url];
    if (!grant) throw notLoggedIn(url);
    if (isUsable(grant, refused)) return grant;
    const fields = { grant_type: "refresh_token", refresh_token: grant.refreshToken };
    return (grants[url] = await requestTokens(url, grant.clientId, fields).catch((error: unknown) => {
      throw error instanceof GrantEnded ? loginEnded(url) : error;
    }));
  });
}
