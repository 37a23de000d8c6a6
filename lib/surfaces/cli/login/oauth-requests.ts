import { json } from "node:stream/consumers";

import * as z from "zod/mini";

import { OAUTH_PATHS } from "@/lib/features/identity/oauth/shared/paths";
import { SetupError } from "@/lib/platform/errors/errors";

import type { SavedGrant } from "../credentials";
import { send } from "../send";

/** Shorter than other commands wait for the lock on the credentials. */
const TIMEOUT_MS = 20_000;

const failure = z.object({ error: z.string(), error_description: z.string() });
const tokens = z.object({ access_token: z.string(), refresh_token: z.string(), expires_in: z.number() });

/** The server no longer accepts the code, the refresh token or the client. */
export class GrantEnded extends SetupError {}

function formOf(fields: Record<string, string>): Blob {
  return new Blob([new URLSearchParams(fields).toString()], { type: "application/x-www-form-urlencoded" });
}

async function post<Answer>(
  url: string,
  path: string,
  body: Blob,
  schema: z.ZodMiniType<Answer>,
): Promise<Answer> {
  const response = await send(url, path, { method: "POST", body, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const received = await json(response.body).catch(() => null);
  const answer = schema.safeParse(received);
  if (response.status < 300 && answer.success) return answer.data;
  const { data } = failure.safeParse(received);
  if (!data)
    throw new SetupError(`The server at ${url} gave an unexpected answer (status ${response.status}).`);
  const hasEnded = data.error === "invalid_grant" || data.error === "invalid_client";
  throw new (hasEnded ? GrantEnded : SetupError)(data.error_description);
}

/** The server's public address. Null if it offers no browser login, as in 0.1.0. */
export async function findIssuer(url: string): Promise<string | null> {
  const response = await send(url, OAUTH_PATHS.metadata, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return (
    z.object({ issuer: z.string() }).safeParse(await json(response.body).catch(() => null)).data?.issuer ??
    null
  );
}

export async function registerClient(url: string, name: string, redirectUri: string): Promise<string> {
  const metadata = { client_name: name, redirect_uris: [redirectUri], token_endpoint_auth_method: "none" };
  const body = new Blob([JSON.stringify(metadata)], { type: "application/json" });
  return (await post(url, OAUTH_PATHS.register, body, z.object({ client_id: z.string() }))).client_id;
}

export async function requestTokens(
  url: string,
  clientId: string,
  fields: Record<string, string>,
): Promise<SavedGrant> {
  const body = formOf({ ...fields, client_id: clientId });
  const answer = await post(url, OAUTH_PATHS.token, body, tokens);
  return {
    clientId,
    accessToken: answer.access_token,
    refreshToken: answer.refresh_token,
    expiresAt: Date.now() + answer.expires_in * 1000,
  };
}

export async function revokeGrant(url: string, { clientId, refreshToken }: SavedGrant): Promise<void> {
  const body = formOf({ client_id: clientId, token: refreshToken });
  await post(url, OAUTH_PATHS.revoke, body, z.object({}));
}
