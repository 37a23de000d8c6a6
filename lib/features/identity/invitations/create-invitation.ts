import { z } from "zod";

import { queueLinkMail } from "@/lib/features/notifications/shared/link-mails";
import { notify } from "@/lib/features/notifications/shared/notify";
import { findReceiver, MAIL_SERVER } from "@/lib/features/notifications/shared/receivers";
import type { Db } from "@/lib/platform/database/database";
import { Refusal } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import type { Person } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { email, languageTag, namespaceName, role } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";
import { messageView } from "@/lib/platform/messages/message-view";

import { checkIsPersonsAddress, lockPeople, unverifiedEmailWarning } from "../internal/accounts";
import { addRoles } from "../internal/grants";
import {
  describeInvitedRoles,
  invitationView,
  type InvitedRoles,
  issueInvitation,
} from "../shared/invitations";

export const createInvitation = defineMutation({
  name: "invitations.create",
  summary:
    "Invite someone, by email if there is a mail server and otherwise by a link. An existing account gets the roles at once.",
  route: "POST /invitations",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({
    email,
    roles: z.array(role).min(1, issue(msg("role_missing", "Choose at least one role."))),
    namespace: namespaceName.nullable().default(null),
    language: languageTag.optional().describe("The language of the email. The inviter's by default"),
  }),
  output: invitationView.extend({
    outcome: z.enum(["link", "emailed", "added"]),
    id: z.string().nullable(),
    expiresAt: z.date().nullable(),
    url: z.string().nullable().describe("Only where the outcome is `link`"),
    warning: messageView.nullable(),
  }),
  target: (input) => input.email,
  async handle({ language, ...offer }, { tx, authorizeNamespace, person }) {
    await authorizeNamespace(offer.namespace);
    checkIsPersonsAddress(offer.email);
    await lockPeople(tx);
    const user = await tx.user.findUnique({ where: { email: offer.email } });
    if (user) {
      if (user.disabledAt)
        throw new Refusal(
          "conflict",
          msg("invited_user_disabled", "The account {email} is disabled. An instance admin can enable it.", {
            email: user.email,
          }),
        );
      await addMember(tx, person, user, offer);
      const added = { id: null, expiresAt: null, url: null, warning: unverifiedEmailWarning(user) };
      return { result: { ...offer, ...added, outcome: "added" as const }, audit: null };
    }

    const deliveryId =
      (await findReceiver(tx, MAIL_SERVER)) &&
      (await queueLinkMail(tx, "invitation", offer.email, language ?? person.language));
    const { url, ...invitation } = await issueInvitation(tx, { ...offer, inviterId: person.id, deliveryId });
    // An emailed link is hidden from the inviter, so that using it verifies the address.
    const sent = deliveryId ? { outcome: "emailed" as const, url: null } : { outcome: "link" as const, url };
    return {
      result: { ...invitation, ...sent, warning: null },
      audit: { after: { roles: offer.roles, emailed: deliveryId !== null } },
    };
  },
});

async function addMember(tx: Db, admin: Person, user: { id: string; email: string }, offer: InvitedRoles) {
  const change = await addRoles(tx, user.id, offer);
  await recordAudit(tx, admin, "people.setRoles", {
    target: user.email,
    namespace: offer.namespace,
    ...change,
  });
  if (user.id === admin.id) return;
  await notify(tx, [user.id], {
    namespace: offer.namespace,
    title: msg("roles_granted", "{admin} gave you access: {roles}", {
      admin: admin.name,
      roles: describeInvitedRoles(offer),
    }),
    link: "/settings/account",
  });
}
