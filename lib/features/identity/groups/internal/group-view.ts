import { z } from "zod";

import type { Prisma, Db } from "@/lib/platform/database/database";
import { personView, role } from "@/lib/platform/kernel/inputs";
import { messageView } from "@/lib/platform/messages/message-view";

import { unverifiedEmailWarning } from "../../internal/accounts";

export const groupView = z.object({
  name: z.string(),
  issuerGroup: z.string().nullable().describe("The issuer's group that fills it. Null if it is kept by hand"),
  roles: z.array(z.object({ role, namespace: z.string().nullable() })),
  members: z.array(
    personView.extend({
      disabled: z.boolean(),
      warning: messageView.nullable().describe("What to know before trusting this account"),
    }),
  ),
});

export const withRoles = {
  roles: {
    select: { role: true, namespace: true },
    orderBy: [{ namespace: { sort: "asc", nulls: "first" } }, { role: "asc" }],
  },
} satisfies Prisma.GroupInclude;

export async function withMembers<Group extends { name: string }>(db: Db, groups: Group[]) {
  const users = await db.user.findMany({
    where: { memberOf: { hasSome: groups.map(({ name }) => name) } },
    orderBy: { email: "asc" },
  });
  return groups.map((group) => ({
    ...group,
    members: users
      .filter((user) => user.memberOf.includes(group.name))
      .map((user) => ({
        name: user.name,
        email: user.email,
        disabled: user.disabledAt !== null,
        warning: unverifiedEmailWarning(user),
      })),
  }));
}
