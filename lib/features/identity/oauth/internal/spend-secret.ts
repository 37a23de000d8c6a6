import { notify } from "@/lib/features/notifications/shared/notify";
import { databaseNow, type Db } from "@/lib/platform/database/database";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { recordAudit } from "@/lib/platform/kernel/audit";
import { msg } from "@/lib/platform/messages/message";

import { endGrant } from "./end-grant";
import type { StoredSecret } from "./secrets";

/** Two windows of one app may refresh at once, or an app may retry after losing the answer. */
const GRACE_MS = 60_000;
/** How long a spent refresh token is remembered, to notice its reuse. */
const REMEMBER_MS = 30 * 24 * 3_600_000;

/** Uses up a code or a refresh token. If it was spent before, someone has a copy: the grant is revoked, and this returns false. */
export async function spendSecret(tx: Db, { hash, kind, usedAt, token }: StoredSecret): Promise<boolean> {
  const now = await databaseNow(tx);
  if (!usedAt) {
    // Refreshes at the same moment leave several tokens. Using one spends them all, so that a copy can't live on beside it.
    await tx.oAuthSecret.updateMany({
      where: kind === "code" ? { hash } : { tokenId: token.id, kind, usedAt: null },
      data: { usedAt: now, ...(kind === "refresh" && { expiresAt: new Date(now.getTime() + REMEMBER_MS) }) },
    });
    return true;
  }
  if (kind === "refresh" && now.getTime() - usedAt.getTime() < GRACE_MS) {
    const later = await tx.oAuthSecret.count({ where: { tokenId: token.id, kind, usedAt: { gt: usedAt } } });
    if (later === 0) return true;
  }

  const { id, name, userId, user } = token;
  await endGrant(tx, id);
  await recordAudit(tx, SKILLYARD, "oauth.revokeCopied", { target: id, after: { name, owner: user.email } });
  await notify(tx, [userId], {
    namespace: null,
    title: msg("oauth_grant_copied", "The app “{name}” was disconnected", { name }),
    body: msg(
      "oauth_grant_copied_body",
      "One of its sign-in credentials was used twice, so someone may have copied it. Sign in from the app again.",
    ),
    link: "/settings/tokens",
  });
  return false;
}
