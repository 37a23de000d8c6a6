import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { Refusal } from "@/lib/platform/errors/errors";
import { id, personView } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findUser, lockPeople, unverifiedEmailWarning } from "../internal/accounts";
import { addRoles } from "../internal/grants";
import { deleteFulfilledInvitations, describeInvitedRoles, findOpenInvitation } from "../shared/invitations";

/** Needs both the link and the account, because someone other than the invitee may have created the account. */
export const claimInvitation = defineMutation({
  name: "invitations.claim",
  summary: "Accept an invitation to your address with the account that you already have.",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({ secret: id }),
  output: personView,
  async handle({ secret }, { tx, person }) {
    await lockPeople(tx);
    const invitation = await findOpenInvitation(tx, secret);
    const { email, namespace, inviter } = invitation;
    if (email !== person.email || !inviter)
      throw new Refusal(
        "forbidden",
        msg("invitation_for_other_email", "This invitation is for a different email address."),
      );
    const { before, after } = await addRoles(tx, person.id, invitation);
    await deleteFulfilledInvitations(tx, email);
    const warning = unverifiedEmailWarning(await findUser(tx, email));
    if (warning)
      await notify(tx, [inviter.id], {
        namespace,
        title: msg(
          "invitation_accepted_unverified",
          "An unverified account accepted your invitation: {roles}",
          { roles: describeInvitedRoles(invitation) },
        ),
        body: warning,
        link: "/settings/people",
      });
    return {
      result: person,
      audit: { target: email, namespace, before, after: { ...after, invitedBy: inviter.email } },
    };
  },
});
