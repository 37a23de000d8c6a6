import { z } from "zod";

import { email, namespaceName, role } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";
import { authorizeScope } from "@/lib/kernel/scope";

import { checkEmailIsFree } from "./accounts";
import { invitationView, issueInvitation } from "./invitations";

export const createInvitation = defineMutation({
  name: "invitations.create",
  summary: "Make a link at which one person sets up an account with the given roles.",
  route: "POST /invitations",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({
    email,
    roles: z.array(role).min(1, "needs at least one role"),
    namespace: namespaceName.nullable().default(null),
  }),
  output: invitationView.extend({ url: z.string() }),
  target: (input) => input.email,
  async handle(offer, { tx, authorize, person }) {
    await authorizeScope(tx, authorize, offer.namespace);
    await checkEmailIsFree(tx, offer.email);
    const invitation = await issueInvitation(tx, { ...offer, inviterId: person.id });
    return { result: invitation, audit: { target: offer.email, after: { roles: offer.roles } } };
  },
});
