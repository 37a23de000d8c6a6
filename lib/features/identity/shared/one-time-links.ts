import type { Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { newSecret } from "@/lib/platform/ids";
import { msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

export const LINK_LIFETIME_MINUTES = 30;

export const LINK_PAGES = { reset_password: "/reset-password", sign_in: "/sign-in/link" };

type Purpose = keyof typeof LINK_PAGES;

/** Replaces the user's earlier link. The secret is in the URL fragment, which browsers never send to a server. */
export async function createOneTimeLink(db: Db, userId: string, purpose: Purpose) {
  const secret = newSecret();
  const fresh = { hash: sha256(secret), expiresAt: new Date(Date.now() + LINK_LIFETIME_MINUTES * 60_000) };
  await db.oneTimeLink.upsert({
    where: { userId_purpose: { userId, purpose } },
    create: { userId, purpose, ...fresh },
    update: fresh,
  });
  return { secret, url: `${readSettings().url}${LINK_PAGES[purpose]}#${secret}` };
}

const invalidLink = () =>
  new Refusal(
    "not_found",
    msg("link_invalid", "This link was already used or has expired. Request a new one."),
  );

export async function findLinkOwner(db: Db, secret: string, purpose: Purpose) {
  const holder = await db.user.findFirst({
    where: {
      disabledAt: null,
      links: { some: { hash: sha256(secret), purpose, expiresAt: { gt: new Date() } } },
    },
  });
  if (!holder) throw invalidLink();
  return holder;
}

/** If the link is used twice at once, only one use succeeds. */
export async function consumeLink(tx: Db, secret: string): Promise<void> {
  const { count } = await tx.oneTimeLink.deleteMany({ where: { hash: sha256(secret) } });
  if (count === 0) throw invalidLink();
}
