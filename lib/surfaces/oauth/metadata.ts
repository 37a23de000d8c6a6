// How a client finds out where to sign in: RFC 9728 for the resource, and RFC 8414 for the authorization server.

import { OAUTH_PATHS } from "@/lib/features/identity/oauth/shared/paths";
import { ADVERTISED_SCOPES, AUTH_METHODS, GRANT_TYPES } from "@/lib/features/identity/oauth/shared/protocol";
import { MCP_PATH, ownOrigins } from "@/lib/features/identity/oauth/shared/resources";
import { notFound, Refusal } from "@/lib/platform/errors/errors";
import { readSettings } from "@/lib/platform/settings/settings";
import { respond } from "@/lib/surfaces/rest/responses";

const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";

/** The `WWW-Authenticate` header of a 401 from MCP. */
export function challengeFor({ headers }: Request): string {
  return `Bearer resource_metadata="${typedOrigin(headers)}${RESOURCE_METADATA}${MCP_PATH}", scope="${ADVERTISED_SCOPES.join(" ")}"`;
}

/** Clients put MCP's path before the document's name, after it, or nowhere. */
export function handleMetadata({ url, headers }: Request): Promise<Response> {
  return respond("oauth.metadata", async () => {
    const path = new URL(url).pathname.replace(MCP_PATH, "");
    if (path === RESOURCE_METADATA) return describeResource(typedOrigin(headers));
    if (path === OAUTH_PATHS.metadata || path === "/.well-known/openid-configuration")
      return describeServer();
    throw new Refusal("not_found", notFound(path));
  });
}

/** A client refuses a resource other than the address that it was given. The Host header only chooses among our own. */
function typedOrigin(headers: Headers): string {
  const origins = ownOrigins();
  return origins.find((origin) => new URL(origin).host === headers.get("host")) ?? origins[0];
}

function describeResource(origin: string) {
  return {
    resource: origin + MCP_PATH,
    resource_name: "Skillyard",
    authorization_servers: [readSettings().url],
    scopes_supported: ADVERTISED_SCOPES,
    bearer_methods_supported: ["header"],
  };
}

function describeServer() {
  const { url } = readSettings();
  return {
    issuer: url,
    authorization_endpoint: url + OAUTH_PATHS.authorize,
    token_endpoint: url + OAUTH_PATHS.token,
    registration_endpoint: url + OAUTH_PATHS.register,
    revocation_endpoint: url + OAUTH_PATHS.revoke,
    scopes_supported: ADVERTISED_SCOPES,
    response_types_supported: ["code"],
    response_modes_supported: ["query"],
    grant_types_supported: GRANT_TYPES,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: AUTH_METHODS,
    revocation_endpoint_auth_methods_supported: AUTH_METHODS,
    authorization_response_iss_parameter_supported: true,
  };
}
