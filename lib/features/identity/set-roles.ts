import { z } from "zod";

import { email, namespaceName, role } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { ROLES } from "@/lib/platform/kernel/roles";
import { messageView } from "@/lib/platform/messages/message-view";

import { checkAnAdminRemains, findUser, lockPeople, unverifiedEmailWarning } from "./internal/accounts";
import { replaceGrants, toAuditedRoles } from "./internal/grants";
import { deleteFulfilledInvitations } from "./shared/invitations";

export const setRoles = defineMutation({
  name: "people.setRoles",
  summary: "Replace a person's roles in one namespace, or across the instance. Those from their groups stay.",
  route: "PUT /people/{email}/roles",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ email, namespace: namespaceName.nullable().default(null), roles: z.array(role) }),
  output: z.object({ roles: z.array(role), warning: messageView.nullable() }),
  target: (input) => input.email,
  async handle({ email, namespace, ...input }, { tx, authorizeNamespace }) {
    await authorizeNamespace(namespace);
    await lockPeople(tx);
    const user = await findUser(tx, email);
    const roles = ROLES.filter((name) => input.roles.includes(name));
    const grants = await replaceGrants(tx, { userId: user.id, namespace, fromGroup: false }, roles);
    const [before, after] = [toAuditedRoles(user.roles, namespace), toAuditedRoles(grants, namespace)];
    if (namespace === null && before.roles.includes("admin")) await checkAnAdminRemains(tx);
    // An older invitation must not bring back what was just taken away.
    if (before.roles.some((name) => !after.roles.includes(name)))
      await tx.invitation.deleteMany({ where: { email, namespace } });
    await deleteFulfilledInvitations(tx, email);
    const warning = roles.length > 0 ? unverifiedEmailWarning(user) : null;
    return { result: { roles: after.roles, warning }, audit: { target: email, before, after } };
  },
});
