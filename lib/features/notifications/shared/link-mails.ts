// Emails that hold a secret link. The link is created when the email is sent, so neither an inviter nor the delivery
// log, which admins read, ever holds it.

import {
  describeInvitedRoles,
  findOpenInvitations,
  replaceInvitationLink,
} from "@/lib/features/identity/shared/invitations";
import {
  createOneTimeLink,
  LINK_LIFETIME_MINUTES,
  LINK_PAGES,
} from "@/lib/features/identity/shared/one-time-links";
import { database, type Db } from "@/lib/platform/database/database";
import { newId } from "@/lib/platform/ids";
import { DAY_MS } from "@/lib/platform/kernel/days";
import { msg } from "@/lib/platform/messages/message";
import { writeMessage } from "@/lib/platform/messages/stored";

import type { EmailBody } from "../internal/send";
import { MAIL_SERVER } from "./receivers";

/** The title and the page that the delivery log has for each kind. */
const LINK_MAILS = {
  invitation: { title: msg("invitation_subject", "You are invited to Skillyard"), link: "/settings/people" },
  password_reset: {
    title: msg("reset_subject", "Reset your Skillyard password"),
    link: LINK_PAGES.reset_password,
  },
};

/** Returns the delivery's id. The caller must check that there is a mail server. */
export async function queueLinkMail(tx: Db, kind: keyof typeof LINK_MAILS, to: string, language?: string) {
  const id = newId("msg");
  const { title, link } = LINK_MAILS[kind];
  await tx.delivery.create({
    data: { id, receiverId: MAIL_SERVER, to, kind, language, link, title: writeMessage(title) },
  });
  return id;
}

/** Null once the invitation can no longer be accepted. */
export async function writeInvitationMail(deliveryId: string): Promise<EmailBody | null> {
  const [invitation] = await findOpenInvitations(database(), { deliveryId });
  if (!invitation?.inviter) return null;
  const { url, secret } = await replaceInvitationLink(database(), invitation.id);
  const text = msg(
    "invitation_email",
    "{inviter} invited you to Skillyard as {roles}.\n\nAccept the invitation at this link. It works once, and expires in {days, plural, one {# day} other {# days}}.\n\n{url}\n\nDon't forward this email. Anyone who has the link can create an account in your name.\n",
    {
      inviter: invitation.inviter.email,
      roles: describeInvitedRoles(invitation),
      days: Math.round((invitation.expiresAt.getTime() - Date.now()) / DAY_MS),
      url,
    },
  );
  return { text, secret };
}

/** Null once the request is too old to answer. */
export async function writeResetMail(userId: string, askedAt: Date): Promise<EmailBody | null> {
  if (Date.now() - askedAt.getTime() > LINK_LIFETIME_MINUTES * 60_000) return null;
  const { url, secret } = await createOneTimeLink(database(), userId, "reset_password");
  const text = msg(
    "reset_email",
    "Choose a new password at this link. It works once, for {minutes} minutes.\n\n{url}\n\nIf you didn't request this, ignore this email. Your password has not changed.\n",
    { minutes: LINK_LIFETIME_MINUTES, url },
  );
  return { text, secret };
}
