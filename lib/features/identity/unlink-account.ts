import { z } from "zod";

import { Refusal } from "@/lib/platform/errors/errors";
import { email } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { checkIsCommandLine, findUser, lockPeople } from "./internal/accounts";
import { NO_ISSUER_ACCESS, syncIssuerAccess } from "./internal/group-roles";
import { endSessions } from "./shared/sessions";

export const unlinkAccount = defineMutation({
  name: "people.unlink",
  summary:
    "Unlink an account from single sign-on. This ends its sessions, and removes the memberships and roles that came from single sign-on. Only `skillyard admin` can.",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ email }),
  output: z.object({ email: z.string() }),
  target: (input) => input.email,
  async handle({ email }, { tx, actor, authorize }) {
    checkIsCommandLine(actor, "unlink");
    await authorize({ namespace: null });
    await lockPeople(tx);
    const user = await findUser(tx, email);
    const { count } = await tx.identity.deleteMany({ where: { userId: user.id } });
    if (count === 0)
      throw new Refusal(
        "conflict",
        msg("not_linked_to_sso", "{email} is not linked to single sign-on.", { email }),
      );
    await syncIssuerAccess(tx, actor, user.id, NO_ISSUER_ACCESS);
    await tx.user.update({ where: { id: user.id }, data: { issuerGroups: [] } });
    await endSessions(tx, user.id);
    return { result: { email }, audit: {} };
  },
});
