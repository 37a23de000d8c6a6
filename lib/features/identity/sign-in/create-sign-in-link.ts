import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { email } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { checkIsCommandLine, checkIsPersonsAddress, findUser } from "../internal/accounts";
import { createOneTimeLink } from "../shared/one-time-links";

export const createSignInLink = defineMutation({
  name: "sessions.createLink",
  summary: "Make a link that signs a person in once, with no password or issuer. Only `skillyard admin` can.",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ email }),
  output: z.object({ url: z.string() }),
  target: (input) => input.email,
  async handle({ email }, { tx, actor, authorize }) {
    checkIsCommandLine(actor, "sign-in-link");
    await authorize({ namespace: null });
    checkIsPersonsAddress(email);
    const user = await findUser(tx, email);
    if (user.disabledAt)
      throw new Refusal("conflict", msg("user_disabled", "The account {email} is disabled.", { email }));
    return { result: await createOneTimeLink(tx, user.id, "sign_in"), audit: {} };
  },
});
