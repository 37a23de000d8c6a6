import { z } from "zod";

import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId, newSecret } from "@/lib/platform/ids";
import { permissionObstacle } from "@/lib/platform/kernel/access";
import type { Actor } from "@/lib/platform/kernel/actor";
import { email, namespaceName, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { loadPerson } from "@/lib/platform/kernel/people";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { TOKEN_SCOPES } from "@/lib/platform/kernel/token-scope";
import { msg } from "@/lib/platform/messages/message";

import { findUser } from "../internal/accounts";
import { checkTokenNamespaces } from "../internal/token-namespaces";
import { tokenView } from "../internal/token-view";

export const createToken = defineMutation({
  name: "tokens.create",
  summary:
    "Create an API token for yourself or, as an instance admin, for a service account. It is shown once.",
  route: "POST /tokens",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({
    name: text(100).min(1),
    expiresInDays: z.int().min(1).max(3650).nullable().default(null),
    scope: z.enum(TOKEN_SCOPES).default("full"),
    /** Empty means all of the owner's namespaces. */
    namespaces: z.array(namespaceName).max(1000).default([]),
    /** Only `skillyard admin`, which is not signed in as a user, may name a person. */
    owner: email.optional().describe("A service account's address. The token is yours by default"),
  }),
  output: tokenView.extend({ token: z.string() }),
  target: (input) => input.name,
  async handle({ name, expiresInDays, scope, namespaces, owner }, context) {
    const { tx, actor } = context;
    const obstacle = owner && ownerObstacle(actor, owner);
    if (obstacle) throw obstacle;
    const user = await findUser(tx, owner ?? context.person.email);
    if (user.disabledAt)
      throw new Refusal(
        "conflict",
        msg("user_disabled", "The account {email} is disabled.", { email: user.email }),
      );
    checkTokenNamespaces((await loadPerson(tx, user.id))!, namespaces);

    const token = `sy_${newSecret()}`;
    const expiresAt = expiresInDays === null ? null : new Date(Date.now() + expiresInDays * 24 * 3600 * 1000);
    const makerId = isServiceAccount(user) ? context.person.id : null;
    const row = await tx.apiToken.create({
      data: {
        id: newId("tok"),
        userId: user.id,
        makerId,
        name,
        scope,
        namespaces,
        hash: sha256(token),
        expiresAt,
      },
    });
    return {
      result: { ...row, token },
      audit: { target: row.id, after: { name, scope, namespaces, owner: user.email } },
    };
  },
});

function ownerObstacle(actor: Actor, email: string): Refusal | null {
  // Not even an admin may act for a person, or they could request a run as someone else and then approve it.
  if (!isServiceAccount({ email }))
    return actor.kind === "system"
      ? null
      : new Refusal("forbidden", msg("token_for_other_user", "You can only create tokens for yourself."));
  // The token needs a known maker, who is then barred from approving its runs.
  return actor.kind === "person"
    ? permissionObstacle(actor, "people.manage", null)
    : new Refusal(
        "forbidden",
        msg(
          "service_token_needs_admin",
          "To create a service account's token, sign in to the console as an instance admin.",
        ),
      );
}
