import { z } from "zod";

import { notify } from "@/lib/features/notifications/shared/notify";
import { text } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { INSTANCE_ADMIN, loadPeople } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { replacePassword } from "../internal/accounts";
import { checkPasswordsEnabled, hashPassword, newPassword } from "../internal/passwords";
import { consumeLink, findLinkOwner } from "../shared/one-time-links";
import { resetFailedAttempts } from "./internal/attempts";
import { verifyEmail } from "./internal/verify-email";

export const resetPassword = defineMutation({
  name: "people.resetPassword",
  summary: "Set a new password through a mailed link, which then stops working.",
  permission: "anyone",
  input: z.object({ secret: text(100), password: newPassword }),
  output: z.object({ email: z.string() }),
  async prepare({ secret, password }, { db }) {
    checkPasswordsEnabled();
    const user = await findLinkOwner(db, secret, "reset_password");
    await resetFailedAttempts(user.email);
    return { user, passwordHash: await hashPassword(password) };
  },
  async handle({ secret }, { tx, prepared: { user, passwordHash } }) {
    const { id, email } = user;
    await consumeLink(tx, secret);
    const endedCredentials = await verifyEmail(tx, id);
    await replacePassword(tx, id, passwordHash);
    // An admin could redirect the mail to themselves, so the user and all admins are notified.
    const admins = await loadPeople(tx, { roles: { some: INSTANCE_ADMIN } });
    await notify(tx, [id, ...admins], {
      namespace: null,
      title: msg("password_was_reset", "The password of {email} was reset with an emailed link", { email }),
      body: msg(
        "password_was_reset_body",
        "If the account's owner didn't do this, someone else can read their email or has changed the mail server.",
      ),
    });
    return { result: { email }, audit: { by: email, target: email, after: { endedCredentials } } };
  },
});
