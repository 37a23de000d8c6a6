import { type Db, Prisma, queryPlain } from "@/lib/platform/database/database";

import { can, rolesIn } from "./access";
import type { HeldRole, Person } from "./actor";
import { type Permission, rolesWith } from "./roles";
import { PEOPLE_ONLY } from "./service-accounts";
import type { ApiToken } from "./token-scope";

/** A filter on role grants. */
export const INSTANCE_ADMIN = { role: "admin", namespace: null } as const;

/** A filter on users: the people who can administer the instance now. */
export const ACTIVE_ADMINS = { ...PEOPLE_ONLY, disabledAt: null, roles: { some: INSTANCE_ADMIN } } as const;

/** Reads roles afresh each time, so that a change holds from the next request. Disabled people are never found. */
export async function loadPeople(db: Db, where: Prisma.UserWhereInput): Promise<Person[]> {
  const users = await db.user.findMany({
    where: { AND: [where, { disabledAt: null }] },
    include: { roles: true },
    orderBy: { name: "asc" },
  });
  if (users.length === 0) return [];
  const namespaces = await db.namespace.findMany({ orderBy: { name: "asc" } });
  return users.map(({ language, browserLanguage, ...user }) => ({
    ...toPerson(user, namespaces),
    stored: { language, browserLanguage },
  }));
}

/** `loadPeople` for one id, in one statement, since every run is checked with it more than once. */
export async function loadPerson(db: Db, id: string): Promise<Person | null> {
  const [found] = await queryPlain<(Account & { namespaces: Parameters<typeof toPerson>[1] })[]>(
    db,
    Prisma.sql`
    SELECT id, email, name, member_of AS "memberOf",
      to_json(ARRAY(SELECT json_build_object('role', role, 'namespace', namespace) FROM role_grants WHERE user_id = u.id)) AS roles,
      to_json(ARRAY(SELECT json_build_object('name', name, 'visibility', visibility) FROM namespaces ORDER BY name)) AS namespaces
    FROM users u WHERE id = ${id} AND disabled_at IS NULL`,
  );
  return found ? toPerson(found, found.namespaces) : null;
}

export interface Account extends Pick<Person, "id" | "email" | "name" | "memberOf"> {
  roles: HeldRole[];
}

export function toPerson(
  { id, email, name, memberOf, roles: grants }: Account,
  namespaces: Parameters<typeof rolesIn>[1][],
): Person {
  return {
    kind: "person",
    id,
    email,
    name,
    memberOf,
    token: null,
    client: "console",
    instanceRoles: grants.filter((grant) => grant.namespace === null).map((grant) => grant.role),
    rolesByNamespace: new Map(
      namespaces
        .map((namespace) => [namespace.name, rolesIn(grants, namespace)] as const)
        .filter(([, roles]) => roles.length > 0),
    ),
  };
}

export async function peopleWithPermission(
  db: Db,
  permission: Permission,
  namespace: string,
): Promise<Person[]> {
  const holders = await loadPeople(db, {
    ...PEOPLE_ONLY,
    roles: { some: { role: { in: rolesWith(permission) } } },
  });
  return holders.filter((person) => can(person, permission, namespace));
}

/**
 * The maker of a service account's token, or null if they are no longer an instance admin. The token works only while
 * they are one, so that it never gives them a right that they lack.
 */
export async function loadTokenMaker(db: Db, makerId: string): Promise<Person | null> {
  const maker = await loadPerson(db, makerId);
  return maker?.instanceRoles.includes("admin") ? maker : null;
}

/** Limits a person to what a token allows. Namespaces outside the token's list are hidden, like private ones. */
export function actingWithToken(person: Person, token: ApiToken | null, client: string): Person {
  if (!token) return { ...person, client };
  const { id, name, scope, namespaces, makerId } = token;
  const limited = namespaces.length > 0 && {
    instanceRoles: [],
    rolesByNamespace: new Map([...person.rolesByNamespace].filter(([each]) => namespaces.includes(each))),
  };
  return { ...person, ...limited, client, token: { id, name, scope, namespaces, makerId } };
}
