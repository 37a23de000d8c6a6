import type { Inbox } from "@/lib/engine/capabilities/inbox";
import { notify } from "@/lib/features/notifications/shared/notify";
import type { StoredVersion } from "@/lib/features/registry/shared/versions";
import { database } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { PEOPLE_ONLY } from "@/lib/platform/kernel/service-accounts";
import { listOf, type Message, msg, verbatim } from "@/lib/platform/messages/message";

import { retryAfterOutage } from "./lease";

/** Implements `inbox.send`, a console notification. If any address is not a member's, nobody is notified. */
export function createInbox({ skill }: StoredVersion, sender: Message | string): Inbox {
  return async (addresses, text) => {
    const members = await retryAfterOutage(() =>
      database().user.findMany({
        where: { ...PEOPLE_ONLY, email: { in: addresses }, disabledAt: null },
        select: { id: true, email: true },
      }),
    );
    const known = new Set(members.map((member) => member.email));
    const unknown = addresses.filter((address) => !known.has(address));
    if (unknown.length > 0)
      throw invalidInput([
        {
          field: "to",
          message: msg("inbox_recipient_unknown", "No user has the address {addresses}.", {
            addresses: listOf(unknown),
          }),
        },
      ]);

    // The recipients may not be allowed to know about a private skill.
    const title =
      skill.scope.visibility === "open"
        ? msg("inbox_message", "{sender} sent you a message through {skill}", { sender, skill: skill.id })
        : msg("inbox_message_private_skill", "{sender} sent you a message through a skill", { sender });
    const notice = { namespace: null, title, body: verbatim(text) };
    return () =>
      notify(
        database(),
        members.map((member) => member.id),
        notice,
      );
  };
}
