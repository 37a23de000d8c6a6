import { z } from "zod";

import type { Prisma, Db } from "@/lib/platform/database/database";
import { sha256 } from "@/lib/platform/digest";
import { Refusal } from "@/lib/platform/errors/errors";
import { newId, newSecret } from "@/lib/platform/ids";
import { can } from "@/lib/platform/kernel/access";
import { role } from "@/lib/platform/kernel/inputs";
import { loadPeople } from "@/lib/platform/kernel/people";
import { type Role, ROLE_NAMES } from "@/lib/platform/kernel/roles";
import { allOf, type Message, msg } from "@/lib/platform/messages/message";
import { readSettings } from "@/lib/platform/settings/settings";

import { findUser, hasAdmin } from "../internal/accounts";
import { rolesFrom } from "../internal/grants";

const LIFETIME_MS = 7 * 24 * 3600 * 1000;

export const invitationView = z.object({
  id: z.string(),
  email: z.string().nullable(),
  roles: z.array(role),
  namespace: z.string().nullable(),
  expiresAt: z.date(),
});

export interface InvitedRoles {
  roles: Role[];
  namespace: string | null;
}

/** Such as "Operator and Approver in billing". */
export function describeInvitedRoles({ roles, namespace }: InvitedRoles): Message {
  const names = allOf(roles.map((each) => ROLE_NAMES[each]));
  return namespace
    ? msg("roles_in_namespace", "{roles} in {namespace}", { roles: names, namespace })
    : msg("roles_in_instance", "{roles} in all namespaces", { roles: names });
}

/** Only the hash is stored, so the link can be shown just once. */
function newLink() {
  const secret = newSecret();
  return { secret, hash: sha256(secret), url: `${readSettings().url}/join/${secret}` };
}

export async function issueInvitation(
  tx: Db,
  offer: InvitedRoles & { email: string | null; inviterId: string | null; deliveryId?: string | null },
) {
  const { hash, url } = newLink();
  const invitation = await tx.invitation.create({
    data: { id: newId("inv"), hash, expiresAt: new Date(Date.now() + LIFETIME_MS), ...offer },
  });
  return { ...invitation, url };
}

export async function replaceInvitationLink(db: Db, id: string) {
  const link = newLink();
  await db.invitation.updateMany({ where: { id }, data: { hash: link.hash } });
  return link;
}

/**
 * The invitations that can be accepted, newest first. An invitation is valid while its inviter could still create it.
 * The first admin's invitation is valid while there is no admin.
 */
export async function findOpenInvitations(db: Db, where: Prisma.InvitationWhereInput) {
  const unexpired = await db.invitation.findMany({
    where: { ...where, expiresAt: { gt: new Date() } },
    orderBy: { expiresAt: "desc" },
  });
  const inviters = await loadPeople(db, { invitations: { some: where } });
  const disabled = await db.user.findMany({ where: { disabledAt: { not: null } }, select: { email: true } });
  const disabledEmails = new Set<string | null>(disabled.map(({ email }) => email));
  const needsAdmin = !(await hasAdmin(db));
  return unexpired
    .map((invitation) => ({ ...invitation, inviter: inviters.find(({ id }) => id === invitation.inviterId) }))
    .filter(({ inviterId, inviter, namespace, email }) =>
      inviterId
        ? inviter && can(inviter, "people.manage", namespace) && !disabledEmails.has(email)
        : needsAdmin,
    );
}

export async function findOpenInvitation(db: Db, secret: string) {
  const [invitation] = await findOpenInvitations(db, { hash: sha256(secret) });
  if (invitation) return invitation;
  throw new Refusal(
    "not_found",
    msg(
      "invitation_invalid",
      "This invitation was already used, has expired or was withdrawn. Ask an admin for a new one.",
    ),
  );
}

/** Deletes a user's invitations that offer only roles which the user already has. */
export async function deleteFulfilledInvitations(tx: Db, email: string): Promise<void> {
  const { roles: grants } = await findUser(tx, email);
  const fulfilled = (await tx.invitation.findMany({ where: { email } })).filter(({ roles, namespace }) =>
    roles.every((each) => rolesFrom("manual", grants, namespace).includes(each)),
  );
  await tx.invitation.deleteMany({ where: { id: { in: fulfilled.map(({ id }) => id) } } });
}
