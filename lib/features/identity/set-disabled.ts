import { z } from "zod";

import { cancelRuns } from "@/lib/features/runs/lifecycle/cancel-runs";
import { stopSchedules } from "@/lib/features/schedules/shared/stop-schedules";
import { email } from "@/lib/platform/kernel/inputs";
import { defineMutation } from "@/lib/platform/kernel/operation";
import { msg } from "@/lib/platform/messages/message";

import { checkAnAdminRemains, findUser, lockPeople } from "./internal/accounts";
import { endSessions } from "./shared/sessions";

export const setDisabled = defineMutation({
  name: "people.setDisabled",
  summary:
    "Disable a person, which signs them out and stops their tokens, schedules and runs, or enable them again.",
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
    await checkAnAdminRemains(tx);
    if (disabled) {
      await endSessions(tx, user.id);
      const reason = msg("account_was_disabled", "{name}'s account was disabled.", { name: user.name });
      // Schedules first, so that a run which a schedule is starting right now is cancelled too.
      await stopSchedules(tx, { ownerId: user.id }, reason);
      await cancelRuns(tx, { requesterId: user.id }, { by: null, reason });
    }
    return {
      result: { disabled },
      audit: { before: { disabled: user.disabledAt !== null }, after: { disabled } },
    };
  },
});
