import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";
import { REQUIRED } from "@/lib/platform/errors/zod-errors";
import { email, id, personView, text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { readSettings } from "@/lib/platform/settings/settings";

import { createAccount, lockPeople } from "../internal/accounts";
import { checkPasswordsEnabled, hashPassword, newPassword } from "../internal/passwords";
import { deleteFulfilledInvitations, findOpenInvitation } from "../shared/invitations";

export const acceptInvitation = defineMutation({
  name: "invitations.accept",
  summary: "Set up an account through an invitation link, which then stops working.",
  permission: "anyone",
  input: z.object({ secret: id, email, name: text(100).min(1), password: newPassword.optional() }),
  output: personView,
  target: (input) => input.email,
  async prepare({ secret, password }, { db }) {
    await findOpenInvitation(db, secret);
    if (password === undefined) {
      if (readSettings().allowsPasswords) throw invalidInput([{ field: "password", message: REQUIRED }]);
      return null;
    }
    checkPasswordsEnabled();
    return hashPassword(password);
  },
  async handle({ secret, name, ...input }, { tx, prepared: passwordHash }) {
    await lockPeople(tx);
    const { id, roles, namespace, inviter, deliveryId, ...invitation } = await findOpenInvitation(tx, secret);
    const email = invitation.email ?? input.email;
    await tx.invitation.delete({ where: { id } });
    const origin = inviter && { invitedBy: inviter.email, emailVerified: deliveryId !== null };
    await createAccount(tx, { email, name, passwordHash, roles, namespace, ...origin });
    await deleteFulfilledInvitations(tx, email);
    const after = { roles, ...origin };
    return { result: { email, name }, audit: { by: email, target: email, namespace, after } };
  },
});
