import { z } from "zod";

import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { newId, newSecret } from "@/lib/base/ids";
import { email, text } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { findUser } from "./accounts";
import { tokenView } from "./token-view";

export const createToken = defineMutation({
  name: "tokens.create",
  summary: "Make an API token for yourself. It is shown this once.",
  route: "POST /tokens",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({
    name: text(100).min(1),
    expiresInDays: z.int().min(1).max(3650).nullable().default(null),
    /** For the admin command, which acts for no one. */
    owner: email.optional(),
  }),
  output: tokenView.extend({ token: z.string() }),
  target: (input) => input.name,
  async handle({ name, expiresInDays, owner }, context) {
    const { tx, actor } = context;
    // Not even an admin may, or they could ask as someone else and approve as themselves.
    if (owner && actor.kind !== "system")
      throw new Refusal("forbidden", "You can only make tokens for yourself.");
    const user = await findUser(tx, owner ?? context.person.email);
    if (user.disabledAt) throw new Refusal("conflict", `${user.email} is disabled.`);

    const token = `sy_${newSecret()}`;
    const expiresAt = expiresInDays === null ? null : new Date(Date.now() + expiresInDays * 24 * 3600 * 1000);
    const row = await tx.apiToken.create({
      data: { id: newId("tok"), userId: user.id, name, hash: sha256(token), expiresAt },
    });
    return { result: { ...row, token }, audit: { target: row.id, after: { name, owner: user.email } } };
  },
});
