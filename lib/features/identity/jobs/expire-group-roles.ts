import { notify } from "@/lib/features/notifications/shared/notify";
import { databaseNow, type Prisma, type Db } from "@/lib/platform/database/database";
import { defineJob } from "@/lib/platform/jobs/job";
import { SKILLYARD } from "@/lib/platform/kernel/actor";
import { phrase } from "@/lib/platform/messages/message";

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
        title: "Your group memberships have expired. Use single sign-on to get them back",
        sharedTitle: `The group memberships that ${user.name} had from single sign-on have expired`,
        body: "Until then your API tokens can't use the access that single sign-on gave you, and schedules that need it will stop.",
      }
    : {
        title: "Your roles from groups have expired. Use single sign-on to get them back",
        sharedTitle: `The roles that ${user.name} had from groups have expired`,
        body: "Until then your API tokens can't use those roles, and schedules that need them will stop.",
      };
  await notify(tx, [user.id], { ...NOTIFICATION, ...wording });
}

async function warn(tx: Db, user: UserWithRoles): Promise<void> {
  const filledByIssuer = await groupsFilledByIssuer(tx);
  const day = groupRolesExpireAt(user, filledByIssuer)!.toISOString().slice(0, 10);
  const wording = user.memberOf.some((name) => filledByIssuer.includes(name))
    ? {
        title: `Your group memberships expire on ${day}. Use single sign-on to renew them`,
        sharedTitle: `The group memberships that ${user.name} has from single sign-on expire on ${day}`,
        body: "Your API tokens and schedules depend on the access that single sign-on gave you.",
      }
    : {
        title: `Your roles from groups expire on ${day}. Use single sign-on to renew them`,
        sharedTitle: `The roles that ${user.name} has from groups expire on ${day}`,
        body: "Your API tokens and schedules depend on those roles.",
      };
  await notify(tx, [user.id], { ...NOTIFICATION, ...wording });
}
