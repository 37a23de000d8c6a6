import { z } from "zod";

import { invalidInput } from "@/lib/platform/errors/errors";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { findUser, replacePassword } from "../internal/accounts";
import { checkPasswordsEnabled, hashPassword, newPassword, passwordMatches } from "../internal/passwords";
import { countAttempt, resetFailedAttempts } from "./internal/attempts";

export const changePassword = defineMutation({
  name: "people.changePassword",
  summary: "Change your own password, which signs you out everywhere.",
  permission: "signedIn",
  consoleOnly: true,
  input: z.object({ current: z.string().max(1000), password: newPassword }),
  output: z.null(),
  async prepare({ current, password }, { db, person: { email } }) {
    checkPasswordsEnabled();
    // Otherwise anyone at a signed-in browser could guess the password without limit.
    await countAttempt("password", email);
    if (!(await passwordMatches(current, (await findUser(db, email)).passwordHash)))
      throw invalidInput([
        { field: "current", message: msg("password_wrong", "The current password is incorrect.") },
      ]);
    await resetFailedAttempts(email);
    return hashPassword(password);
  },
  async handle(_, { tx, person, prepared: passwordHash }) {
    await replacePassword(tx, person.id, passwordHash);
    return { result: null, audit: { target: person.email } };
  },
});
