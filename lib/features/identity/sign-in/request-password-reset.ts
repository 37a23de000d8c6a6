import { z } from "zod";

import { queueLinkMail } from "@/lib/features/notifications/shared/link-mails";
import { findReceiver, MAIL_SERVER } from "@/lib/features/notifications/shared/receivers";
import { Refusal } from "@/lib/platform/errors/errors";
import { translatorOf } from "@/lib/platform/kernel/actor";
import { email } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { checkPasswordsEnabled } from "../internal/passwords";
import { countAttempt } from "./internal/attempts";

export const requestPasswordReset = defineMutation({
  name: "people.requestReset",
  summary: "Email a password reset link. The response is the same whether or not the address has an account.",
  permission: "anyone",
  input: z.object({ email }),
  output: z.null(),
  target: (input) => input.email,
  async prepare({ email }) {
    await countAttempt("reset", email);
    checkPasswordsEnabled();
  },
  async handle({ email }, { tx, actor }) {
    const server = await findReceiver(tx, MAIL_SERVER);
    if (!server)
      throw new Refusal(
        "unavailable",
        msg(
          "no_mail_server",
          "This server can't send email. Ask its administrator to run skillyard admin set-password.",
        ),
      );
    // A single sign-on user gets no password this way, since it would still work after the issuer removed them.
    const user = await tx.user.findFirst({ where: { email, disabledAt: null, passwordHash: { not: null } } });
    if (user) await queueLinkMail(tx, "password_reset", email, user.language ?? translatorOf(actor).language);
    return { result: null, audit: { after: { mailServer: server.host } } };
  },
});
