import type OAuth2Server from "@node-oauth/oauth2-server";
import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { TOKEN_SCOPES, type TokenScope } from "@/lib/platform/kernel/token-scope";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import {
  authenticateClient,
  clientRequest,
  oauthError,
  oauthErrorView,
  UNKNOWN_CLIENT,
} from "./internal/client-request";
import { loadLibrary, readParams, toClientError } from "./internal/library";
import { createSecret, lockSecret, SECRET_KINDS, type StoredSecret } from "./internal/secrets";
import { spendSecret } from "./internal/spend-secret";
import { GRANT_TYPES } from "./shared/protocol";
import { namesOnlyThisServer } from "./shared/resources";

const tokensView = z.object({
  access_token: z.string(),
  token_type: z.literal("Bearer"),
  expires_in: z.int(),
  refresh_token: z.string(),
  scope: z.string(),
});

export const issueTokens = defineMutation({
  name: "oauth.issueTokens",
  summary: "Exchange an app's authorization code or refresh token for new tokens.",
  permission: "anyone",
  input: clientRequest,
  output: z.union([tokensView, oauthErrorView]),
  async handle({ form, authorization }, { tx }) {
    // The grant was audited when the person allowed it, and is the same afterwards.
    return { result: await exchange(tx, new URLSearchParams(form), authorization), audit: null };
  },
});

async function exchange(tx: Db, params: URLSearchParams, authorization?: string) {
  const { fields, hasRepeats } = readParams(params);
  if (hasRepeats) return oauthError("invalid_request", "A parameter is repeated");
  const clientId = await authenticateClient(tx, fields, authorization);
  if (!clientId) return UNKNOWN_CLIENT;
  if (!namesOnlyThisServer(params)) return oauthError("invalid_target", "The resource is not this server");

  const secret = await verify(tx, clientId, fields);
  if ("error" in secret) return secret;
  if (!(await spendSecret(tx, secret)))
    return oauthError("invalid_grant", "It was used before, so the grant has been revoked");
  const { id, scope } = secret.token;
  await checkRefreshRate(tx, id);
  return {
    access_token: await createSecret(tx, id, "access"),
    token_type: "Bearer" as const,
    expires_in: SECRET_KINDS.access.seconds,
    refresh_token: await createSecret(tx, id, "refresh"),
    scope: namesOf(scope).join(" "),
  };
}

/** The library checks the grant type, the client, the expiry, the PKCE verifier and the redirect address. */
async function verify(tx: Db, clientId: string, fields: Record<string, string>) {
  const library = await loadLibrary();
  const find = async (kind: StoredSecret["kind"], given: string) => {
    const secret = await lockSecret(tx, given);
    if (secret?.kind !== kind || secret.token.user.disabledAt) return null;
    const { token, expiresAt, redirectUri, codeChallenge } = secret;
    const expiry = { expiresAt, refreshTokenExpiresAt: expiresAt };
    const binding = { redirectUri, codeChallenge, codeChallengeMethod: "S256" };
    return { client: { id: token.clientId }, user: secret, ...expiry, ...binding };
  };
  // A secret is spent only once all checks have passed, so that a request without the verifier changes nothing.
  const model = {
    getClient: async () => ({ id: clientId, grants: GRANT_TYPES }),
    getAuthorizationCode: (code: string) => find("code", code),
    getRefreshToken: (token: string) => find("refresh", token),
    revokeAuthorizationCode: async () => true,
    revokeToken: async () => true,
    saveToken: async (token: object, client: object, user: object) => ({ ...token, client, user }),
  } as unknown as OAuth2Server.AuthorizationCodeModel;

  // The person chose the scope. Apps repeat what they first asked for, so theirs is ignored, and the answer has ours.
  const body = { ...fields, client_id: clientId, client_secret: undefined, scope: undefined };
  const headers = { "content-type": "application/x-www-form-urlencoded", "transfer-encoding": "chunked" };
  const request = new library.Request({ method: "POST", headers, query: {}, body });
  const options = { requirePKCE: true, requireClientAuthentication: { [String(fields.grant_type)]: false } };
  try {
    return (await new library({ model }).token(request, new library.Response(), options))
      .user as StoredSecret;
  } catch (cause) {
    const { error, description } = toClientError(library, cause);
    return oauthError(error, description);
  }
}

/** An access token lives for an hour, so those that are left are the last hour's. */
async function checkRefreshRate(tx: Db, tokenId: string): Promise<void> {
  const limit = LIMITS.oauthRefreshesPerHour;
  if (
    (await tx.oAuthSecret.count({ where: { tokenId, kind: "access", expiresAt: { gt: new Date() } } })) <
    limit
  )
    return;
  throw new Refusal(
    "rate_limited",
    msg(
      "oauth_refresh_rate_limited",
      "This app has reached its limit of {limit, number} new tokens per hour.",
      { limit },
    ),
  );
}

/** Clients compare lists of names, so a scope is listed with those that it includes. */
function namesOf(scope: TokenScope): TokenScope[] {
  return scope === "report" ? [scope] : TOKEN_SCOPES.slice(1, TOKEN_SCOPES.indexOf(scope) + 1);
}
