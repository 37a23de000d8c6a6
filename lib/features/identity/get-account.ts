import { z } from "zod";

import { personView } from "@/lib/platform/kernel/inputs";
import { defineQuery } from "@/lib/platform/kernel/operation";
import { readSettings } from "@/lib/platform/settings/settings";

import { grantView } from "./internal/grants";
import { groupRolesExpireAt, groupsFilledByIssuer } from "./internal/group-roles";

export const getAccount = defineQuery({
  name: "people.getAccount",
  summary: "Show your own roles, and how you sign in.",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({}),
  output: personView.extend({
    roles: z.array(grantView),
    emailVerified: z.boolean(),
    language: z.string().nullable().describe("Null follows your browser"),
    memberOf: z.array(z.string()),
    issuerGroups: z.array(z.string()),
    groupRolesExpireAt: z.date().nullable(),
    usesPassword: z.boolean(),
    issuers: z.array(z.string()),
    signIns: z.number(),
  }),
  async handle(_, { db, person }) {
    const { passwordHash, identities, sessions, ...user } = await db.user.findUniqueOrThrow({
      where: { id: person.id },
      include: { roles: true, identities: true, sessions: { where: { expiresAt: { gt: new Date() } } } },
    });
    return {
      ...user,
      groupRolesExpireAt: groupRolesExpireAt(user, await groupsFilledByIssuer(db)),
      usesPassword: readSettings().allowsPasswords && passwordHash !== null,
      issuers: identities.map(({ issuer }) => issuer),
      signIns: sessions.length,
    };
  },
});
