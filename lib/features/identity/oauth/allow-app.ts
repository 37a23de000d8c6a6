import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import { namespaceName } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { TOKEN_SCOPES } from "@/lib/platform/kernel/token-scope";
import { LIMITS } from "@/lib/platform/limits";
import { msg, verbatim } from "@/lib/platform/messages/message";

import { checkTokenNamespaces } from "../internal/token-namespaces";
import { readAuthorizationRequest, redirectWith } from "./internal/authorization-request";
import { createSecret } from "./internal/secrets";

export const allowApp = defineMutation({
  name: "oauth.allow",
  summary: "Allow an app's request for access. The grant is one of your API tokens.",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({
    /** The consent page's query string. */
    query: z.string().max(LIMITS.formBytes),
    scope: z.enum(TOKEN_SCOPES),
    /** Empty means all of the person's namespaces. */
    namespaces: z.array(namespaceName).max(1000).default([]),
  }),
  output: z.object({ redirectUrl: z.string() }),
  async handle({ query, scope, namespaces }, { tx, person }) {
    const request = await readAuthorizationRequest(tx, query);
    const { client, redirectUri, fields, widestScope, flaw } = request;
    if (flaw) throw invalidInput([{ field: "query", message: verbatim(flaw.description) }]);
    if (TOKEN_SCOPES.indexOf(scope) > TOKEN_SCOPES.indexOf(widestScope))
      throw invalidInput([
        {
          field: "scope",
          message: msg("oauth_scope_not_requested", "The app didn't ask for this much access."),
        },
      ]);
    checkTokenNamespaces(person, namespaces);

    const { id, name } = await tx.apiToken.create({
      data: {
        id: newId("tok"),
        userId: person.id,
        clientId: client.id,
        name: client.name,
        scope,
        namespaces,
      },
    });
    const binding = { redirectUri: fields.redirect_uri, codeChallenge: fields.code_challenge };
    const code = await createSecret(tx, id, "code", binding);
    return {
      result: { redirectUrl: redirectWith(request, { code }) },
      audit: { target: id, after: { name, scope, namespaces, redirect: redirectUri } },
    };
  },
});
