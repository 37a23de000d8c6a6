import type OAuth2Server from "@node-oauth/oauth2-server";

import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { TOKEN_SCOPES, type TokenScope } from "@/lib/platform/kernel/token-scope";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { namesOnlyThisServer } from "../shared/resources";
import { loadLibrary, readParams, toClientError } from "./library";
import { isRegistered } from "./redirect-uris";

interface AuthorizationRequest {
  client: { id: string; name: string };
  redirectUri: string;
  fields: Record<string, string>;
  /** The most that the person is offered. */
  widestScope: TokenScope;
  /** What is wrong with the request, in the protocol's words. The client may be told. */
  flaw: { error: string; description: string } | null;
}

/** Reads the consent page's query string. Throws if the client or its redirect address is unknown, so that nobody is sent there. */
export async function readAuthorizationRequest(db: Db, query: string): Promise<AuthorizationRequest> {
  const params = new URLSearchParams(query);
  const { fields } = readParams(params);
  const id = fields.client_id ?? "";
  const client = /^\w+$/.test(id) && (await db.oAuthClient.findUnique({ where: { id } }));
  if (!client)
    throw new Refusal(
      "invalid_input",
      msg(
        "oauth_client_unknown",
        "The app isn't registered with this server, or its registration has expired. Remove Skillyard from the app, and add it again.",
      ),
    );
  const { redirectUris } = client;
  const redirectUri = fields.redirect_uri ?? (redirectUris.length === 1 ? redirectUris[0]! : "");
  if (!isRegistered(redirectUri, redirectUris))
    throw new Refusal(
      "invalid_input",
      msg(
        "oauth_redirect_unknown",
        "The link leads to an address that the app didn't register. Start again from the app.",
      ),
    );

  // Scopes that we don't know, such as openid and offline_access, are ignored.
  const requested = fields.scope?.split(" ") ?? [];
  const widestScope = TOKEN_SCOPES.findLast((scope) => requested.includes(scope)) ?? "run";
  return { client, redirectUri, fields, widestScope, flaw: await findFlaw(params, redirectUri) };
}

async function findFlaw(params: URLSearchParams, redirectUri: string): Promise<AuthorizationRequest["flaw"]> {
  const { fields, hasRepeats } = readParams(params);
  if (hasRepeats) return { error: "invalid_request", description: "A parameter is repeated" };
  if (!namesOnlyThisServer(params))
    return { error: "invalid_target", description: "The resource is not this server" };
  // The library would take a missing method for S256, where RFC 7636 says that it means plain.
  if (fields.code_challenge_method !== "S256" || !/^[\w-]{43}$/.test(fields.code_challenge ?? ""))
    return { error: "invalid_request", description: "PKCE with the S256 method is required" };

  // The library checks the rest. Its code is dropped, since the person has not decided yet.
  const library = await loadLibrary();
  const model = {
    getClient: async (id: string) => ({ id, grants: ["authorization_code"], redirectUris: [redirectUri] }),
    saveAuthorizationCode: async (code: object) => code,
  } as unknown as OAuth2Server.AuthorizationCodeModel;
  const request = new library.Request({ method: "GET", headers: {}, query: fields });
  const options = { allowEmptyState: true, authenticateHandler: { handle: () => ({}) } };
  return new library({ model }).authorize(request, new library.Response(), options).then(
    () => null,
    (error: unknown) => toClientError(library, error),
  );
}

/** The address that takes the browser back to the client with this answer. `iss` says who answered (RFC 9207). */
export function redirectWith(
  { redirectUri, fields }: AuthorizationRequest,
  answer: Record<string, string>,
): string {
  const { state } = fields;
  const query = new URLSearchParams({ ...answer, ...(state && { state }), iss: readSettings().url });
  const { href } = new URL(redirectUri);
  return `${href}${href.includes("?") ? "&" : "?"}${query.toString()}`;
}
