import type { Prisma, Transaction } from "@/lib/infra/database";

import { can, rolesIn } from "./access";
import type { Person } from "./actor";
import { type Permission, rolesWith } from "./roles";

/** Reads roles afresh each time, so that a change holds from the next request. Disabled people are never found. */
export async function loadPeople(db: Transaction, where: Prisma.UserWhereInput): Promise<Person[]> {
  const users = await db.user.findMany({
    where: { AND: [where, { disabledAt: null }] },
    include: { roles: true },
    orderBy: { name: "asc" },
  });
  if (users.length === 0) return [];
  const namespaces = await db.namespace.findMany({ orderBy: { name: "asc" } });
  return users.map(({ id, email, name, roles: grants }) => ({
    kind: "person",
    id,
    email,
    name,
    token: null,
    instanceRoles: grants.filter((grant) => grant.namespace === null).map((grant) => grant.role),
    rolesByNamespace: new Map(
      namespaces
        .map((namespace) => [namespace.name, rolesIn(grants, namespace)] as const)
        .filter(([, roles]) => roles.length > 0),
    ),
  }));
}

export async function peopleWho(
  db: Transaction,
  permission: Permission,
  namespace: string,
): Promise<Person[]> {
  const holders = await loadPeople(db, { roles: { some: { role: { in: rolesWith(permission) } } } });
  return holders.filter((person) => can(person, permission, namespace));
}
