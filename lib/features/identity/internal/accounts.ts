import { type Prisma, takeLock, type Db } from "@/lib/platform/database/database";
import { invalidInput, Refusal } from "@/lib/platform/errors/errors";
import { newId } from "@/lib/platform/ids";
import type { Actor } from "@/lib/platform/kernel/actor";
import { ACTIVE_ADMINS } from "@/lib/platform/kernel/people";
import type { Role } from "@/lib/platform/kernel/roles";
import { isServiceAccount } from "@/lib/platform/kernel/service-accounts";
import { type Message, msg } from "@/lib/platform/messages/message";

import { endSessions } from "../shared/sessions";

export type UserWithRoles = Prisma.UserGetPayload<{ include: { roles: true } }>;

type NewAccount = Omit<Prisma.UserCreateInput, "id" | "roles"> & { roles: Role[]; namespace: string | null };

export async function createAccount(tx: Db, account: NewAccount): Promise<void> {
  checkIsPersonsAddress(account.email);
  await insertUser(tx, account);
}

/** Guards every way to sign in or be invited. A service account has none, and no person may take its kind of address. */
export function checkIsPersonsAddress(email: string): void {
  if (isServiceAccount({ email }))
    throw invalidInput([
      {
        field: "email",
        message: msg("email_reserved", "This address is reserved for service accounts, which can't sign in."),
      },
    ]);
}

export async function insertUser(tx: Db, { roles, namespace, ...user }: NewAccount): Promise<void> {
  await lockPeople(tx);
  if (await tx.user.count({ where: { email: user.email } }))
    throw invalidInput([
      {
        field: "email",
        message: msg("account_exists", "{email} already has an account.", { email: user.email }),
      },
    ]);
  const grants = [...new Set(roles)].map((role) => ({ role, namespace }));
  await tx.user.create({ data: { id: newId("usr"), ...user, roles: { create: grants } } });
}

/** Serializes changes to users, so that two admins can't remove each other, nor two links both create the first. */
export function lockPeople(tx: Db): Promise<void> {
  return takeLock(tx, "people");
}

export async function hasAdmin(db: Db): Promise<boolean> {
  return (await db.user.count({ where: ACTIVE_ADMINS })) > 0;
}

/** Call this after the change. The refusal rolls the change back. */
export async function checkAnAdminRemains(tx: Db): Promise<void> {
  if (!(await hasAdmin(tx)))
    throw new Refusal(
      "conflict",
      msg("last_admin", "The instance needs at least one admin. Make someone else an admin first."),
    );
}

export async function findUser(db: Db, email: string) {
  const user = await db.user.findUnique({ where: { email }, include: { roles: true } });
  if (!user)
    throw new Refusal(
      "not_found",
      msg("user_not_found", "No account has the email address {email}.", { email }),
    );
  return user;
}

/** Also ends the user's sessions and one-time links, to lock out anyone who had the old password. */
export async function replacePassword(tx: Db, userId: string, passwordHash: string | null): Promise<void> {
  await tx.user.update({ where: { id: userId }, data: { passwordHash } });
  await endSessions(tx, userId);
}

/** A warning for an admin who gives this account a role. Null if its email address is verified. */
export function unverifiedEmailWarning(user: Omit<UserWithRoles, "roles">): Message | null {
  if (user.emailVerified) return null;
  return msg(
    "email_not_verified",
    "The address {email} is not verified. The account was created from a link that {inviter} could also have used, so check who uses it.",
    { email: user.email, inviter: user.invitedBy ?? "" },
  );
}

/** Guards access to another user's account. In the console, an admin could use it to approve their own runs. */
export function checkIsCommandLine(actor: Actor, command: string): void {
  if (actor.kind !== "system")
    throw new Refusal(
      "forbidden",
      msg("command_line_only", "Only skillyard admin {command} can do this.", { command }),
    );
}
