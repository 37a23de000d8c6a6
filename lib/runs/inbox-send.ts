import { invalidInput } from "@/lib/base/errors";
import type { Json } from "@/lib/base/json";
import type { Transaction } from "@/lib/infra/database";
import { notify } from "@/lib/notifications/notify";

import { readInboxMessage } from "./inbox-message";
import type { StoredRun } from "./stored-run";

/** A checked call that has not been carried out. A dry run stops here. */
interface PlannedEffect {
  target: string;
  reply: Json;
  perform: () => Promise<void>;
}

/** `inbox.send`: a console notification to members. If one address is unknown, nobody gets it. */
export async function planInboxSend(tx: Transaction, run: StoredRun, args: unknown): Promise<PlannedEffect> {
  const { to: addresses, text } = readInboxMessage(args);
  const members = await tx.user.findMany({
    where: { email: { in: addresses }, disabledAt: null },
    select: { id: true, email: true },
  });
  const strangers = addresses.filter((address) => !members.some((member) => member.email === address));
  if (strangers.length > 0)
    throw invalidInput([{ field: "to", message: `no member has the address ${strangers.join(", ")}` }]);

  // Those who get it may not be allowed to know of a private skill.
  const through = run.version.skill.scope.visibility === "open" ? run.skillId : "a skill";
  const notice = {
    title: `${run.requester.name} sent you a message through ${through}`,
    body: text,
  };
  return {
    target: addresses.join(", "),
    reply: { to: addresses },
    perform: () =>
      notify(
        tx,
        members.map((member) => member.id),
        notice,
      ),
  };
}
