import { notify } from "@/lib/features/notifications/shared/notify";
import type { Db } from "@/lib/platform/database/database";
import { can } from "@/lib/platform/kernel/access";
import { loadPeople } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

import { replacePassword } from "../../internal/accounts";
import { stopTokenWork } from "../../internal/stop-token-work";

/**
 * Marks an account's email address as verified. The inviter may have controlled the account until now, so its password,
 * sessions and tokens are revoked, unless the inviter is an instance admin. Returns whether they were.
 */
export async function verifyEmail(tx: Db, userId: string): Promise<boolean> {
  const [user] = await tx.user.updateManyAndReturn({
    where: { id: userId, emailVerified: false },
    data: { emailVerified: true },
  });
  if (!user?.invitedBy) return false;
  const [inviter] = await loadPeople(tx, { email: user.invitedBy });
  if (inviter && can(inviter, "people.manage", null)) return false;

  await replacePassword(tx, userId, null);
  const tokens = await tx.apiToken.updateManyAndReturn({
    where: { OR: [{ userId }, { makerId: userId }], revokedAt: null },
    data: { revokedAt: new Date() },
  });
  for (const token of tokens) await stopTokenWork(tx, token);
  await notify(tx, [userId], {
    namespace: null,
    title: msg(
      "credentials_revoked",
      "Your email address was verified, so your earlier password and API tokens were revoked",
    ),
    body: msg(
      "credentials_revoked_body",
      "This account was created from a link that your inviter could also have used. Create new tokens for your agents.",
    ),
    link: "/settings/tokens",
  });
  return true;
}
