import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { email } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { checkPasswordsEnabled, passwordMatches } from "../internal/passwords";
import { createSession } from "../shared/sessions";
import { countAttempt, resetFailedAttempts } from "./internal/attempts";

const wrongCredentials = () =>
  new Refusal("unauthenticated", msg("credentials_wrong", "Incorrect email address or password."));

export const signIn = defineMutation({
  name: "sessions.start",
  summary: "Sign in with an email address and a password.",
  permission: "anyone",
  openWhileClosed: true,
  input: z.object({ email, password: z.string().max(1000) }),
  output: z.object({ sessionId: z.string() }),
  target: (input) => input.email,
  async prepare({ email, password }, { db }) {
    // Counted before the password is checked, so that guesses sent at once can't all slip through.
    await countAttempt("password", email);
    checkPasswordsEnabled();
    const user = await db.user.findUnique({ where: { email } });
    if (!(await passwordMatches(password, user?.passwordHash)) || !user) throw wrongCredentials();
    await resetFailedAttempts(email);
    // Checked after the password, so that a stranger learns nothing about the account.
    if (user.disabledAt)
      throw new Refusal(
        "forbidden",
        msg("account_disabled", "Your account is disabled. Ask an admin to enable it."),
      );
    return user;
  },
  async handle(_, { tx, prepared: { id, email, passwordHash } }) {
    // Don't create a session if the password was changed while it was being checked.
    const isCurrent = await tx.$executeRaw`
      SELECT FROM users WHERE id = ${id} AND password_hash = ${passwordHash} AND disabled_at IS NULL FOR SHARE`;
    if (!isCurrent) throw wrongCredentials();
    return { result: await createSession(tx, id), audit: { by: email } };
  },
});
