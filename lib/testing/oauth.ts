import { createHash } from "node:crypto";

import { allowApp } from "@/lib/features/identity/oauth/allow-app";
import { registerClient } from "@/lib/features/identity/oauth/register-client";
import { newSecret } from "@/lib/platform/ids";
import { ANONYMOUS, type Person } from "@/lib/platform/kernel/actor";
import { execute } from "@/lib/platform/kernel/execute";

export const REDIRECT_URI = "http://127.0.0.1/callback";

/** The query of a valid authorization request, and the fields that will exchange its code. */
export function newAuthorization(clientId: string, changes: Record<string, string> = {}) {
  const verifier = newSecret() + newSecret();
  const shared = { client_id: clientId, redirect_uri: changes.redirect_uri ?? REDIRECT_URI };
  const query = new URLSearchParams({
    ...shared,
    response_type: "code",
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
    ...changes,
  });
  return {
    query: query.toString(),
    exchange: { ...shared, grant_type: "authorization_code", code_verifier: verifier },
  };
}

/** Registers an app, which the person allows. Answers the fields that exchange its code for tokens. */
export async function connectApp(person: Person) {
  const { client_id } = await execute(registerClient, ANONYMOUS, {
    client_name: "Example agent",
    redirect_uris: [REDIRECT_URI],
    token_endpoint_auth_method: "none",
  });
  const { query, exchange } = newAuthorization(client_id);
  const { redirectUrl } = await execute(allowApp, person, { query, scope: "run" });
  return { ...exchange, code: new URL(redirectUrl).searchParams.get("code")! };
}
