import { lockNamedGroups, membersOf } from "@/lib/features/identity/shared/groups";
import type { Db } from "@/lib/platform/database/database";
import { invalidInput } from "@/lib/platform/errors/errors";
import { can } from "@/lib/platform/kernel/access";
import type { Person } from "@/lib/platform/kernel/actor";
import { loadPeople, peopleWithPermission } from "@/lib/platform/kernel/people";
import { msg } from "@/lib/platform/messages/message";

interface Owned {
  ownerId: string | null;
  /** Only a skill can belong to a group. */
  ownerGroup?: string | null;
  namespace: string;
}

export function isOwner(person: Person, { ownerId, ownerGroup }: Owned): boolean {
  return ownerGroup ? person.memberOf.includes(ownerGroup) : ownerId === person.id;
}

/** The owner, or the members of the group that is the owner. */
export async function loadOwners(db: Db, { ownerId, ownerGroup }: Owned): Promise<Person[]> {
  if (ownerGroup) return membersOf(db, [ownerGroup]);
  return ownerId ? loadPeople(db, { id: ownerId }) : [];
}

/** Who to notify about a skill or a source: its owners, or the namespace's admins if no owner can still see it. */
export async function ownersOf(db: Db, owned: Owned): Promise<string[]> {
  const { namespace } = owned;
  const owners = (await loadOwners(db, owned)).filter((owner) => owner.rolesByNamespace.has(namespace));
  if (owners.length > 0) return owners.map((owner) => owner.id);
  return (await peopleWithPermission(db, "settings.manage", namespace)).map((admin) => admin.id);
}

/** Checks the group that an input's `field` makes a skill's owner. One of its members must be able to publish it. */
export async function checkOwnerGroup(
  tx: Db,
  reader: Person,
  field: string,
  group: string,
  namespace: string,
): Promise<void> {
  await lockNamedGroups(tx, reader, field, [group]);
  if ((await membersOf(tx, [group])).some((member) => can(member, "skills.publish", namespace))) return;
  throw invalidInput([
    {
      field,
      message: msg(
        "owner_group_cannot_publish",
        "Must be a group with at least one member who can publish in {namespace}.",
        { namespace },
      ),
    },
  ]);
}

/** The person whom an input's `field` makes responsible for a skill. They must be able to publish it. */
export async function findPublisher(db: Db, field: string, email: string, namespace: string) {
  const [person] = await loadPeople(db, { email });
  if (person && can(person, "skills.publish", namespace)) return person;
  throw invalidInput([
    {
      field,
      message: msg("owner_cannot_publish", "Must be a user who can publish in {namespace}.", { namespace }),
    },
  ]);
}
