import { z } from "zod";

import { defineQuery } from "@/lib/platform/kernel/operation";
import { TOKEN_SCOPES } from "@/lib/platform/kernel/token-scope";
import { LIMITS } from "@/lib/platform/limits";

import { readAuthorizationRequest, redirectWith } from "./internal/authorization-request";
import { classifyRedirect, REDIRECT_KINDS } from "./internal/redirect-uris";

export const getAuthorizationRequest = defineQuery({
  name: "oauth.getRequest",
  summary: "Check an app's request for access, and describe it for the consent page.",
  permission: "anyone",
  input: z.object({ query: z.string().max(LIMITS.formBytes) }),
  output: z.object({
    /** Chosen by the app, and not verified. */
    name: z.string(),
    redirect: z.object({ address: z.string(), kind: z.enum(REDIRECT_KINDS) }),
    widestScope: z.enum(TOKEN_SCOPES),
    /** Why the request can't be allowed, for the app's developer. */
    flaw: z.string().nullable(),
    /** Tells the app of the flaw, or else that the person said no. */
    refusalUrl: z.string(),
  }),
  async handle({ query }, { db }) {
    const request = await readAuthorizationRequest(db, query);
    const { client, redirectUri, widestScope, flaw } = request;
    return {
      name: client.name,
      redirect: { address: new URL(redirectUri).href, kind: classifyRedirect(redirectUri)! },
      widestScope,
      flaw: flaw && flaw.description,
      refusalUrl: redirectWith(
        request,
        flaw ? { error: flaw.error, error_description: flaw.description } : { error: "access_denied" },
      ),
    };
  },
});
