import { z } from "zod";

import { issue } from "@/lib/platform/errors/zod-errors";
import { email, namespaceName, personView, role, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { createAccount } from "./internal/accounts";
import { hashPassword, newPassword } from "./internal/passwords";
import { deleteFulfilledInvitations } from "./shared/invitations";

export const createUser = defineMutation({
  name: "people.create",
  summary: "Create an account, with or without a password.",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({
    email,
    name: text(100).optional(),
    password: newPassword.optional(),
    roles: z.array(role).min(1, issue(msg("role_missing", "Choose at least one role."))),
    namespace: namespaceName.nullable().default(null),
  }),
  output: personView,
  target: (input) => input.email,
  prepare: async ({ password }) => (password === undefined ? null : hashPassword(password)),
  async handle({ email, roles, namespace, ...input }, { tx, authorizeNamespace, prepared: passwordHash }) {
    await authorizeNamespace(namespace);
    const name = input.name || email.split("@")[0]!;
    await createAccount(tx, { email, name, passwordHash, roles, namespace });
    await deleteFulfilledInvitations(tx, email);
    return { result: { email, name }, audit: { target: email, after: { roles } } };
  },
});
