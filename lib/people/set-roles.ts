import { z } from "zod";

import { email, namespaceName, role } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";
import { ROLES } from "@/lib/kernel/roles";
import { authorizeScope } from "@/lib/kernel/scope";

import { checkAnAdminRemains, findUser, lockPeople } from "./accounts";

export const setRoles = defineMutation({
  name: "people.setRoles",
  summary: "Replace a person's roles in one namespace, or across the instance.",
  route: "PUT /people/{email}/roles",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ email, namespace: namespaceName.nullable().default(null), roles: z.array(role) }),
  output: z.object({ roles: z.array(role) }),
  target: (input) => input.email,
  async handle({ email, namespace, ...input }, { tx, authorize }) {
    await authorizeScope(tx, authorize, namespace);
    await lockPeople(tx);
    const user = await findUser(tx, email);
    const before = user.roles.filter((grant) => grant.namespace === namespace).map((grant) => grant.role);
    const roles = ROLES.filter((name) => input.roles.includes(name));

    await tx.roleGrant.deleteMany({ where: { userId: user.id, namespace } });
    await tx.roleGrant.createMany({
      data: roles.map((name) => ({ userId: user.id, role: name, namespace })),
    });
    if (namespace === null && before.includes("admin")) await checkAnAdminRemains(tx);
    return { result: { roles }, audit: { target: email, before: { roles: before }, after: { roles } } };
  },
});
