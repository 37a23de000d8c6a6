import { z } from "zod";

import { can } from "@/lib/kernel/access";
import { id } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { tokenView } from "./token-view";

export const revokeToken = defineMutation({
  name: "tokens.revoke",
  summary: "Make a token stop working: your own or, for an admin, anyone's.",
  route: "DELETE /tokens/{id}",
  permission: "signedIn",
  input: z.object({ id }),
  output: tokenView,
  target: (input) => input.id,
  async handle({ id }, { tx, authorize, person }) {
    const owner = can(person, "people.manage", null) ? {} : { userId: person.id };
    const found = await tx.apiToken.findUnique({ where: { id, revokedAt: null, ...owner } });
    const token = await authorize(found && { ...found, namespace: null });
    await tx.apiToken.update({ where: { id }, data: { revokedAt: new Date() } });
    return { result: token, audit: { before: { name: token.name } } };
  },
});
