import { z } from "zod";

import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { newId, newSecret } from "@/lib/base/ids";
import { readSettings } from "@/lib/base/settings";
import type { Transaction } from "@/lib/infra/database";
import { can } from "@/lib/kernel/access";
import { role } from "@/lib/kernel/inputs";
import { loadPeople } from "@/lib/kernel/people";
import type { Role } from "@/lib/kernel/roles";

import { hasAdmin } from "./accounts";

const LIFETIME_MS = 7 * 24 * 3600 * 1000;

export const invitationView = z.object({
  id: z.string(),
  email: z.string().nullable(),
  roles: z.array(role),
  namespace: z.string().nullable(),
  expiresAt: z.date(),
});

interface Offer {
  email: string | null;
  roles: Role[];
  namespace: string | null;
  inviterId: string | null;
}

/** Only the link's hash is kept, so the link can be shown just this once. */
export async function issueInvitation(tx: Transaction, offer: Offer) {
  const secret = newSecret();
  const invitation = await tx.invitation.create({
    data: { id: newId("inv"), hash: sha256(secret), expiresAt: new Date(Date.now() + LIFETIME_MS), ...offer },
  });
  return { ...invitation, url: `${readSettings().url}/join/${secret}` };
}

/** A link is good while its maker could still make it; the first admin's, while there is no admin. */
export async function findOpenInvitation(db: Transaction, secret: string) {
  const invitation = await db.invitation.findUnique({
    where: { hash: sha256(secret), expiresAt: { gt: new Date() } },
  });
  if (invitation?.inviterId) {
    const [inviter] = await loadPeople(db, { id: invitation.inviterId });
    if (inviter && can(inviter, "people.manage", invitation.namespace)) return invitation;
  } else if (invitation && !(await hasAdmin(db))) {
    return invitation;
  }
  throw new Refusal(
    "not_found",
    "This link has been used, has expired or was withdrawn. Ask an admin for a new one.",
  );
}
