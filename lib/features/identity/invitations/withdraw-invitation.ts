import { z } from "zod";

import { id } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";

import { invitationView } from "../shared/invitations";

export const withdrawInvitation = defineMutation({
  name: "invitations.withdraw",
  summary: "Revoke an invitation.",
  route: "DELETE /invitations/{id}",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ id }),
  output: invitationView,
  async handle({ id }, { tx, authorize }) {
    const invitation = await authorize(tx.invitation.findUnique({ where: { id } }));
    await tx.invitation.deleteMany({ where: { id } });
    return { result: invitation, audit: { target: invitation.email ?? id } };
  },
});
