import { z } from "zod";

import { can, namespacesWhere } from "@/lib/kernel/access";
import { defineQuery } from "@/lib/kernel/operation";
import { byOffset, pageOf, sliceToPage } from "@/lib/kernel/paging";

import { invitationView } from "./invitations";

export const listInvitations = defineQuery({
  name: "invitations.list",
  summary: "List the invitations that are still open.",
  route: "GET /invitations",
  permission: "people.read",
  input: z.object(byOffset),
  output: pageOf(invitationView),
  async handle(paging, { db, person }) {
    const scope = can(person, "people.read", null)
      ? {}
      : { namespace: { in: namespacesWhere(person, "people.read") } };
    const open = await db.invitation.findMany({
      where: { ...scope, inviterId: { not: null }, expiresAt: { gt: new Date() } },
      orderBy: { expiresAt: "desc" },
    });
    return sliceToPage(open, paging);
  },
});
