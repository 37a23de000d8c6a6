import { z } from "zod";

import { email } from "@/lib/kernel/inputs";
import { defineMutation } from "@/lib/kernel/operation";

import { checkAnAdminRemains, findUser, lockPeople } from "./accounts";

export const setDisabled = defineMutation({
  name: "people.setDisabled",
  summary: "Disable a person, which signs them out and stops their tokens, or enable them again.",
  route: "PUT /people/{email}/disabled",
  permission: "people.manage",
  consoleOnly: true,
  input: z.object({ email, disabled: z.boolean() }),
  output: z.object({ disabled: z.boolean() }),
  target: (input) => input.email,
  async handle({ email, disabled }, { tx, authorize }) {
    await authorize({ namespace: null });
    await lockPeople(tx);
    const user = await findUser(tx, email);
    await tx.user.update({ where: { id: user.id }, data: { disabledAt: disabled ? new Date() : null } });
    if (disabled) await tx.session.deleteMany({ where: { userId: user.id } });
    await checkAnAdminRemains(tx);
    return {
      result: { disabled },
      audit: { before: { disabled: user.disabledAt !== null }, after: { disabled } },
    };
  },
});
