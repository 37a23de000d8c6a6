import { isEqual, uniq, uniqBy } from "es-toolkit";
import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import type { HeldRole } from "@/lib/platform/kernel/actor";
import { email, namespaceName, role, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { listOf, type Message, msg } from "@/lib/platform/messages/message";

import { lockPeople } from "../internal/accounts";
import { usersInIssuerGroup } from "../internal/group-roles";
import { groupName } from "../shared/groups";
import { groupView, withMembers, withRoles } from "./internal/group-view";
import { mixesScripts } from "./internal/mixed-scripts";
import { replaceMembers } from "./internal/replace-members";

export const setGroup = defineMutation({
  name: "groups.set",
  summary: "Create a group, or change its members or roles. A field that is left out stays as it is.",
  route: "PUT /groups/{name}",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({
    name: groupName,
    members: z.array(email).max(1000).optional().describe("Everyone in a group that is kept by hand"),
    issuerGroup: text(500)
      .min(1)
      .nullable()
      .optional()
      .describe("The issuer's group that fills it at single sign-on. Null keeps it by hand"),
    roles: z
      .array(z.strictObject({ role, namespace: namespaceName.nullable().default(null) }))
      .max(200)
      .optional(),
    createOnly: z.boolean().default(false).describe("Refuse if the group exists"),
  }),
  output: groupView,
  target: (input) => input.name,
  async handle({ name, ...input }, { tx, actor, authorizeNamespace }) {
    await authorizeNamespace(null);
    await lockPeople(tx);
    const existing = await tx.group.findUnique({ where: { name }, include: withRoles });
    if (existing && input.createOnly)
      throw invalidInput([
        { field: "name", message: msg("group_exists", "A group named {name} already exists.", { name }) },
      ]);
    if (!existing && mixesScripts(name))
      throw invalidInput([
        {
          field: "name",
          message: msg(
            "group_name_mixes_scripts",
            "The name must not mix alphabets that look alike, such as Latin and Cyrillic.",
          ),
        },
      ]);
    const issuerGroup = input.issuerGroup === undefined ? (existing?.issuerGroup ?? null) : input.issuerGroup;
    const roles = input.roles ? await checkRoles(tx, input.roles) : (existing?.roles ?? []);
    const users = await findMembers(tx, { ...input, name, issuerGroup }, Boolean(existing?.issuerGroup));

    const group = await tx.group.upsert({
      where: { name },
      create: { name, issuerGroup, roles: { createMany: { data: roles } } },
      update: { issuerGroup, roles: { deleteMany: {}, createMany: { data: roles } } },
      include: withRoles,
    });
    const formerMembers = await replaceMembers(tx, actor, name, {
      userIds: users.map(({ id }) => id),
      roles,
    });

    const result = (await withMembers(tx, [group]))[0]!;
    const after = { issuerGroup, roles: group.roles, members: result.members.map((member) => member.email) };
    if (!existing) return { result, audit: { after: { ...after, isNew: true } } };
    const before = { issuerGroup: existing.issuerGroup, roles: existing.roles, members: formerMembers };
    return { result, audit: isEqual(before, after) ? null : { before, after } };
  },
});

async function checkRoles(db: Db, roles: HeldRole[]): Promise<HeldRole[]> {
  const known = new Set((await db.namespace.findMany()).map(({ name }) => name));
  const unknown = uniq(roles.flatMap(({ namespace }) => namespace ?? [])).filter((name) => !known.has(name));
  if (unknown.length > 0)
    throw invalidInput([
      {
        field: "roles",
        message: msg("namespaces_not_found", "These namespaces were not found: {names}.", {
          names: listOf(unknown),
        }),
      },
    ]);
  return uniqBy(roles, (grant) => `${grant.role} ${grant.namespace ?? ""}`);
}

async function findMembers(
  db: Db,
  { name, issuerGroup, members }: { name: string; issuerGroup: string | null; members?: string[] },
  wasFilledByIssuer: boolean,
): Promise<{ id: string }[]> {
  const refuse = (message: Message) => invalidInput([{ field: "members", message }]);
  if (issuerGroup !== null) {
    if (members)
      throw refuse(
        msg(
          "group_members_synced",
          "The members of this group are synced by single sign-on. To manage them manually, set issuerGroup to null.",
        ),
      );
    return usersInIssuerGroup(db, issuerGroup);
  }
  if (!members) {
    // Otherwise memberships that were meant to expire would silently become permanent.
    if (wasFilledByIssuer)
      throw refuse(
        msg("group_members_required", "List the members when a group is no longer synced by single sign-on."),
      );
    return db.user.findMany({ where: { memberOf: { has: name } }, select: { id: true } });
  }
  const users = await db.user.findMany({
    where: { email: { in: members } },
    select: { id: true, email: true },
  });
  const unknown = uniq(members).filter((address) => !users.some((user) => user.email === address));
  if (unknown.length > 0)
    throw refuse(
      msg("users_not_found", "No account has these email addresses: {emails}.", { emails: listOf(unknown) }),
    );
  return users;
}
