import { z } from "zod";

import { defineMutation } from "@/lib/platform/kernel/operation";

import {
  authenticateClient,
  clientRequest,
  oauthError,
  oauthErrorView,
  UNKNOWN_CLIENT,
} from "./internal/client-request";
import { endGrant } from "./internal/end-grant";
import { readParams } from "./internal/library";
import { lockSecret } from "./internal/secrets";

export const revokeGrant = defineMutation({
  name: "oauth.revoke",
  summary: "Disconnect an app, given one of its access or refresh tokens.",
  permission: "anyone",
  openWhileClosed: true,
  input: clientRequest,
  output: z.union([oauthErrorView, z.object({})]),
  async handle({ form, authorization }, { tx }) {
    const { fields } = readParams(new URLSearchParams(form));
    const clientId = await authenticateClient(tx, fields, authorization);
    if (!clientId) return { result: UNKNOWN_CLIENT, audit: null };
    if (!fields.token)
      return { result: oauthError("invalid_request", "Missing parameter: `token`"), audit: null };

    const secret = await lockSecret(tx, fields.token);
    // An unknown token is no error (RFC 7009).
    if (!secret || secret.kind === "code" || secret.token.clientId !== clientId)
      return { result: {}, audit: null };
    const { id, name, user } = secret.token;
    await endGrant(tx, id);
    return { result: {}, audit: { by: user.email, target: id, after: { name } } };
  },
});
