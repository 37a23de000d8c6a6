import { z } from "zod";

import { can, namespacesWhere } from "@/lib/platform/kernel/access";
import { flag, personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { byOffset, pageOf, toPage } from "@/lib/platform/kernel/paging";
import { ACTIVE_ADMINS } from "@/lib/platform/kernel/people";
import { PEOPLE_ONLY, SERVICE_ACCOUNTS } from "@/lib/platform/kernel/service-accounts";
import { messageView } from "@/lib/platform/messages/message-view";

import { unverifiedEmailWarning } from "./internal/accounts";
import { grantView } from "./internal/grants";
import { groupRolesExpireAt, groupsFilledByIssuer } from "./internal/group-roles";

export const listPeople = defineQuery({
  name: "people.list",
  summary: "List people with their roles. A role in one namespace shows that namespace's people only.",
  route: "GET /people",
  permission: "people.read",
  input: z.object({
    serviceAccounts: flag.default(false).describe("List service accounts in place of people"),
    ...byOffset,
  }),
  output: pageOf(
    personView.extend({
      disabled: z.boolean(),
      emailVerified: z.boolean(),
      warning: messageView.nullable().describe("What to know before giving them a role"),
      memberOf: z.array(z.string()).describe("Their groups. Empty without a role across the instance"),
      issuerGroups: z
        .array(z.string())
        .describe("As the issuer last sent them. Empty without a role across the instance"),
      groupRolesExpireAt: z.date().nullable(),
      serviceTokens: z
        .number()
        .describe("How many service-account tokens stop if this person is no longer an instance admin"),
      roles: z.array(grantView),
    }),
  ),
  async handle({ serviceAccounts, limit, cursor }, { db, person }) {
    const seesAll = can(person, "people.read", null);
    const grants = seesAll ? {} : { namespace: { in: namespacesWhere(person, "people.read") } };
    const users = await db.user.findMany({
      where: {
        ...(serviceAccounts ? SERVICE_ACCOUNTS : PEOPLE_ONLY),
        ...(!seesAll && { roles: { some: grants } }),
      },
      include: {
        roles: { where: grants, orderBy: [{ namespace: { sort: "asc", nulls: "first" } }, { role: "asc" }] },
      },
      orderBy: { email: "asc" },
      skip: cursor,
      take: limit + 1,
    });
    const filledByIssuer = await groupsFilledByIssuer(db);
    const madeTokens = await db.apiToken.groupBy({
      by: ["makerId"],
      where: {
        makerId: { in: seesAll ? users.map(({ id }) => id) : [] },
        maker: ACTIVE_ADMINS,
        user: { disabledAt: null },
        revokedAt: null,
        OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }],
      },
      _count: true,
    });
    const tokenCounts = new Map(madeTokens.map(({ makerId, _count: count }) => [makerId, count]));
    const people = users.map((user) => ({
      ...user,
      disabled: user.disabledAt !== null,
      warning: unverifiedEmailWarning(user),
      memberOf: seesAll ? user.memberOf.toSorted() : [],
      issuerGroups: seesAll ? user.issuerGroups : [],
      groupRolesExpireAt: groupRolesExpireAt(user, filledByIssuer),
      serviceTokens: tokenCounts.get(user.id) ?? 0,
    }));
    return toPage(people, limit, () => cursor + limit);
  },
});
