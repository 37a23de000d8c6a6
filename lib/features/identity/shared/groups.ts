import { z } from "zod";

import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { issue } from "@/lib/platform/errors/zod-errors";
import type { HeldRole, Person } from "@/lib/platform/kernel/actor";
import { loadPeople } from "@/lib/platform/kernel/people";
import { listOf, msg } from "@/lib/platform/messages/message";

export const groupName = z
  .string()
  .trim()
  .normalize("NFKC")
  .toLowerCase()
  .max(64)
  .refine(
    (name) =>
      !/\p{Default_Ignorable_Code_Point}/u.test(name) &&
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N}]*([-_.][\p{L}\p{M}\p{N}]+)*$/u.test(name),
    issue(
      msg(
        "group_name_invalid",
        "Use only letters and digits, with hyphens, underscores or dots between them.",
      ),
    ),
  );

/** Who is in any of these groups now, each person once. Disabled people are left out. */
export function membersOf(db: Db, groups: string[]): Promise<Person[]> {
  return loadPeople(db, { memberOf: { hasSome: groups } });
}

/** The values of the issuer's groups claim that fill a group. */
export async function issuerGroupsInUse(db: Db): Promise<string[]> {
  return (await db.group.findMany()).flatMap(({ issuerGroup }) => issuerGroup ?? []);
}

/** A group whose roles all lie in namespaces that the reader can't see is hidden, unless they are in it. */
export async function visibleGroupNames(db: Db, reader: Person): Promise<string[]> {
  const groups = await db.group.findMany({ include: { roles: true }, orderBy: { name: "asc" } });
  const isSeen = ({ namespace }: HeldRole) => namespace === null || reader.rolesByNamespace.has(namespace);
  return groups
    .filter(({ name, roles }) => roles.length === 0 || roles.some(isSeen) || reader.memberOf.includes(name))
    .map(({ name }) => name);
}

/** Checks that the groups which an input's `field` names exist, and keeps them from being deleted until the commit. */
export async function lockNamedGroups(tx: Db, reader: Person, field: string, names: string[]): Promise<void> {
  await tx.$executeRaw`SELECT FROM groups WHERE name = ANY(${names}) FOR KEY SHARE`;
  const visible = await visibleGroupNames(tx, reader);
  const unknown = names.filter((name) => !visible.includes(name));
  if (unknown.length > 0)
    throw invalidInput([
      {
        field,
        message: msg("groups_not_found", "These groups were not found: {names}.", { names: listOf(unknown) }),
      },
    ]);
}
