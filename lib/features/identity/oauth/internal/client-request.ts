// What the token and revocation endpoints have in common.

import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { LIMITS } from "@/lib/platform/limits";

export const clientRequest = z.object({
  /** The form-encoded body. */
  form: z.string().max(LIMITS.formBytes),
  authorization: z.string().optional(),
});

/** Returned and not thrown, so that a revocation commits with it, and so that strangers can't fill the audit log. */
export const oauthErrorView = z.object({ error: z.string(), error_description: z.string() });

export const oauthError = (error: string, description: string) => ({ error, error_description: description });

/** The client's id, if it is registered and has sent its secret, or has none. */
export async function authenticateClient(
  db: Db,
  fields: Record<string, string>,
  authorization = "",
): Promise<string | null> {
  const [, basic] = /^basic +(\S+)/i.exec(authorization) ?? [];
  // Our ids and secrets are the same whether or not a client has form-encoded them.
  const [id = "", secret = ""] = basic
    ? Buffer.from(basic, "base64").toString().split(":")
    : [fields.client_id, fields.client_secret];
  const client = /^\w+$/.test(id) && (await db.oAuthClient.findUnique({ where: { id } }));
  return client && (!client.secretHash || client.secretHash === sha256(secret)) ? id : null;
}

export const UNKNOWN_CLIENT = oauthError("invalid_client", "The client is unknown, or its secret is wrong");
