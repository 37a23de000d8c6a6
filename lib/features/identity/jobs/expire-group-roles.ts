import { notify } from "@/lib/features/notifications/shared/notify";
import { databaseNow, type Prisma, type Db } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { msg, phrase } from "@/lib/platform/messages/message";

import { lockPeople, type UserWithRoles } from "../internal/accounts";
import {
  groupRolePeriods,
  groupRolesExpireAt,
  groupsFilledByIssuer,
  NO_ISSUER_ACCESS,
  syncIssuerAccess,
} from "../internal/group-roles";

const NOTIFICATION = { kind: "roles_expiring", namespace: null, link: "/settings/account" } as const;

export const expireGroupRoles = defineJob({
  name: "roles.expire",
  summary: phrase(
    "Expire the memberships and roles that single sign-on has not renewed, and warn their users first.",
  ),
  due: async (db) => db.user.findMany({ where: (await filtersNow(db)).due, select: { id: true } }),
  async handle({ id }, { tx }) {
    await lockPeople(tx);
    const { due, expiredBy } = await filtersNow(tx);
    // The user may have signed in meanwhile.
    const user = await tx.user.findFirst({ where: { ...due, id }, include: { roles: true } });
    if (!user) return;
    // Also on expiry: the last admin keeps that role, and must not be warned about a date that has passed.
    if (!user.warnedOfExpiry) await tx.user.update({ where: { id }, data: { warnedOfExpiry: true } });
    await (user.groupsConfirmedAt! <= expiredBy ? expire : warn)(tx, user);
  },
});

async function filtersNow(db: Db): Promise<{ due: Prisma.UserWhereInput; expiredBy: Date }> {
  const now = (await databaseNow(db)).getTime();
  const { expiryMs, warningMs } = groupRolePeriods();
  const expiredBy = new Date(now - expiryMs);
  const needsWarning = { groupsConfirmedAt: { lte: new Date(now - warningMs) }, warnedOfExpiry: false };
  const needsExpiry = { groupsConfirmedAt: { lte: expiredBy } };
  const canExpire = [
    { roles: { some: { fromGroup: true, groupName: null } } },
    { memberOf: { hasSome: await groupsFilledByIssuer(db) } },
  ];
  return { due: { AND: [{ OR: canExpire }, { OR: [needsExpiry, needsWarning] }] }, expiredBy };
}

async function expire(tx: Db, user: UserWithRoles): Promise<void> {
  const filledByIssuer = await groupsFilledByIssuer(tx);
  if (!(await syncIssuerAccess(tx, SKILLYARD, user.id, NO_ISSUER_ACCESS))) return;
  const wording = user.memberOf.some((name) => filledByIssuer.includes(name))
    ? {
        title: msg(
          "memberships_expired",
          "Your group memberships have expired. Use single sign-on to restore them",
        ),
        sharedTitle: msg(
          "memberships_expired_shared",
          "{name}'s group memberships from single sign-on have expired",
          { name: user.name },
        ),
        body: msg(
          "memberships_expired_body",
          "Until then, your API tokens lose that access, and schedules that need it will stop.",
        ),
      }
    : {
        title: msg(
          "roles_expired",
          "Your roles from groups have expired. Use single sign-on to restore them",
        ),
        sharedTitle: msg("roles_expired_shared", "{name}'s roles from groups have expired", {
          name: user.name,
        }),
        body: msg(
          "roles_expired_body",
          "Until then, your API tokens can't use those roles, and schedules that need them will stop.",
        ),
      };
  await notify(tx, [user.id], { ...NOTIFICATION, ...wording });
}

async function warn(tx: Db, user: UserWithRoles): Promise<void> {
  const filledByIssuer = await groupsFilledByIssuer(tx);
  const day = groupRolesExpireAt(user, filledByIssuer)!.toISOString().slice(0, 10);
  const wording = user.memberOf.some((name) => filledByIssuer.includes(name))
    ? {
        title: msg(
          "memberships_expiring",
          "Your group memberships expire on {day}. Use single sign-on to renew them",
          { day },
        ),
        sharedTitle: msg(
          "memberships_expiring_shared",
          "{name}'s group memberships from single sign-on expire on {day}",
          { name: user.name, day },
        ),
        body: msg("memberships_expiring_body", "Your API tokens and schedules depend on this access."),
      }
    : {
        title: msg(
          "roles_expiring",
          "Your roles from groups expire on {day}. Use single sign-on to renew them",
          { day },
        ),
        sharedTitle: msg("roles_expiring_shared", "{name}'s roles from groups expire on {day}", {
          name: user.name,
          day,
        }),
        body: msg("roles_expiring_body", "Your API tokens and schedules depend on these roles."),
      };
  await notify(tx, [user.id], { ...NOTIFICATION, ...wording });
}
