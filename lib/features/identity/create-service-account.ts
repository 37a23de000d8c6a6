import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import { namespaceName, personView, role } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { ROLES } from "@/lib/platform/kernel/roles";
import { serviceAccountIdentity } from "@/lib/platform/kernel/service-accounts";
import { msg } from "@/lib/platform/messages/message";

import { insertUser, lockPeople } from "./internal/accounts";

export const createServiceAccount = defineMutation({
  name: "serviceAccounts.create",
  summary:
    "Create a service account, which has API tokens and no sign-in. Its `email` names it in other calls.",
  route: "POST /service-accounts",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({
    name: namespaceName,
    roles: z.array(role).min(1, issue(msg("role_missing", "Choose at least one role."))),
    namespace: namespaceName
      .nullable()
      .default(null)
      .describe("Where the roles apply. Null is the whole instance"),
  }),
  output: personView,
  target: ({ name }) => serviceAccountIdentity(name).email,
  async handle({ name, namespace, ...input }, { tx, authorizeNamespace }) {
    await authorizeNamespace(namespace);
    // An account belongs to the instance, so a namespace's admin can't create one.
    await authorizeNamespace(null);
    await lockPeople(tx);
    const account = serviceAccountIdentity(name);
    if (await tx.user.count({ where: { email: account.email } }))
      throw invalidInput([
        {
          field: "name",
          message: msg("service_account_exists", "A service account with this name already exists."),
        },
      ]);
    const roles = ROLES.filter((each) => input.roles.includes(each));
    await insertUser(tx, { ...account, roles, namespace });
    return { result: account, audit: { namespace, after: { roles } } };
  },
});
