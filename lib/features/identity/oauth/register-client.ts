import { z } from "zod";

import { sha256 } from "@/lib/platform/digest";
import { issue } from "@/lib/platform/errors/zod-errors";
import { newId, newSecret } from "@/lib/platform/ids";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { LIMITS } from "@/lib/platform/limits";
import { msg } from "@/lib/platform/messages/message";

import { classifyRedirect } from "./internal/redirect-uris";
import { AUTH_METHODS, GRANT_TYPES } from "./shared/protocol";

const NAME_LENGTH = 100;

const redirectUri = z
  .string()
  .max(LIMITS.oauthRedirectLength)
  .refine(
    classifyRedirect,
    issue(
      msg(
        "oauth_redirect_invalid",
        "Must be an https address, a loopback address or an app's own scheme, with no fragment or password.",
      ),
    ),
  );

export const registerClient = defineMutation({
  name: "oauth.register",
  summary: "Register an app for OAuth. It has no access until a person allows it.",
  permission: "anyone",
  // So no logo, key set or other address of the client's is ever stored, fetched or shown.
  dropsUnknownFields: true,
  input: z.object({
    client_name: z.string().nullish(),
    redirect_uris: z.array(redirectUri).min(1).max(LIMITS.oauthRedirects),
    token_endpoint_auth_method: z.enum(AUTH_METHODS).nullish(),
  }),
  output: z.object({
    client_id: z.string(),
    client_id_issued_at: z.int(),
    client_secret: z.string().optional(),
    client_secret_expires_at: z.int().optional(),
    client_name: z.string(),
    redirect_uris: z.array(z.string()),
    token_endpoint_auth_method: z.string(),
    grant_types: z.array(z.string()),
    response_types: z.array(z.string()),
  }),
  async handle({ client_name, redirect_uris, token_endpoint_auth_method }, { tx }) {
    const method = token_endpoint_auth_method ?? "client_secret_basic";
    const secret = method === "none" ? null : `sys_${newSecret()}`;
    const { host, protocol } = new URL(redirect_uris[0]!);
    const { id, name, createdAt } = await tx.oAuthClient.create({
      data: {
        id: newId("app"),
        name: toPlainName(client_name ?? "") || toPlainName(host || protocol),
        redirectUris: redirect_uris,
        secretHash: secret && sha256(secret),
      },
    });
    const result = {
      client_id: id,
      client_id_issued_at: Math.floor(createdAt.getTime() / 1000),
      ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
      client_name: name,
      redirect_uris,
      token_endpoint_auth_method: method,
      grant_types: GRANT_TYPES,
      response_types: ["code"],
    };
    // Anyone can register, and gains nothing by it. The audit log starts at a person's consent.
    return { result, audit: null };
  },
});

/** One short line, without the invisible characters that could hide or reorder the text around it. */
function toPlainName(name: string): string {
  const visible = name.replace(/\s+/g, " ").replace(/[\p{Cc}\p{Cf}\p{Cs}]/gu, "");
  return visible
    .trim()
    .slice(0, NAME_LENGTH)
    .replace(/\p{Cs}/u, "");
}
